import {
  BOARD_METHOD,
  BOARD_NOTICE,
  boardAnswerSchema,
  keyOf,
  PLOT_METHOD,
  plotSchema,
  savedBoard,
  savedPlots,
  validate,
  type AlertBoard,
  type AlertBoardPayload,
  type BoardAction,
  type Plot,
  type Subject,
} from "../../../../kernel-lib/src/browser";
import { KernelDesk } from "../shared/kernel-desk";

/** The board as the kernel last gave it or, with no kernel, as it was saved. */
export class BoardDesk extends KernelDesk<BoardAction> {
  board: AlertBoard;
  private readonly plots: Map<string, Plot>;

  constructor(payload: AlertBoardPayload, onChange: () => void) {
    super({ method: BOARD_METHOD, notice: BOARD_NOTICE }, onChange);
    this.board = savedBoard(payload);
    this.plots = savedPlots(payload);
  }

  /** Whether it was written. Nothing is ever kept in the page, where it would quiet no one. */
  async act(action: BoardAction): Promise<boolean> {
    return this.hasKernel && this.send(action);
  }

  /** Undefined if it was not saved, and there is no kernel to ask. */
  async plot(subject: Subject): Promise<Plot | undefined> {
    const key = keyOf(subject);
    if (!this.plots.has(key) && this.hasKernel) {
      const reply = await this.connection?.request(PLOT_METHOD, subject);
      this.plots.set(key, validate(plotSchema, reply?.value));
    }
    return this.plots.get(key);
  }

  protected take(answer: unknown): readonly string[] {
    const { board, notes } = validate(boardAnswerSchema, answer);
    // The same object for the same board, so that nothing is drawn again.
    if (JSON.stringify(board) !== JSON.stringify(this.board)) this.board = board;
    return notes;
  }
}
