import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import type { Cells } from "./cells";
import type { Outputs } from "./outputs";
import type { Runner } from "./runner";
import type { Request } from "./server";

interface ExecuteContent {
  readonly code?: string;
  readonly silent?: boolean;
  readonly store_history?: boolean;
  readonly stop_on_error?: boolean;
}

// How long requests sent together with a failing one are given to arrive.
const STRAGGLERS_MS = 100;

/** Answers execute requests one at a time. A failure aborts those that wait behind it. */
export class ExecutionQueue {
  private readonly waiting: Request[] = [];
  private isRunning = false;
  private count = 0;

  constructor(
    private readonly runner: Runner,
    private readonly outputs: Outputs,
    private readonly cells: Cells,
  ) {}

  add(request: Request): void {
    this.cells.discardDeleted(request.metadata);
    this.waiting.push(request);
    if (!this.isRunning) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isRunning = true;
    for (let request; (request = this.waiting.shift());) {
      await this.execute(request);
      await nextTurn();
    }
    this.isRunning = false;
  }

  private async execute(request: Request): Promise<void> {
    const { outputs } = this;
    const content: ExecuteContent = request.content;
    const { code = "", silent = false } = content;
    if (!silent && content.store_history !== false) this.count += 1;
    const count = { execution_count: this.count };

    const previous = outputs.parent;
    outputs.flush();
    outputs.status("busy", request);
    outputs.parent = request;
    if (!silent) {
      outputs.publish("execute_input", { ...count, code });
      this.cells.begin(request.metadata);
    }

    const { result, failure } = await this.runner.run(code, `In[${this.count}]`);
    // Node reports a rejection that the cell left unhandled only at the end of this turn.
    await nextTurn();
    if (failure) {
      outputs.publish("error", failure);
    } else if (result !== undefined && !silent) {
      outputs.publish("execute_result", { ...count, data: result, metadata: {} });
    }

    // Waiting before the reply, not after, spares whatever is sent in answer to the failure.
    const aborts = failure !== undefined && !silent && content.stop_on_error !== false;
    if (aborts) await delay(STRAGGLERS_MS);
    outputs.flush();
    request.reply(
      failure
        ? { status: "error", ...count, ...failure }
        : { status: "ok", ...count, payload: [], user_expressions: {} },
    );
    outputs.status("idle", request);
    if (silent) outputs.parent = previous;
    if (aborts) this.abortWaiting();
  }

  private abortWaiting(): void {
    for (const request of this.waiting.splice(0)) {
      this.outputs.status("busy", request);
      request.reply({ status: "aborted" });
      this.outputs.status("idle", request);
    }
  }
}
