import {
  answerSchema,
  messageOf,
  unpackGrid,
  unpackHistory,
  validate,
  type History,
  type Query,
  type SummaryModel,
  type SummaryState,
} from "../../../../kernel-lib/src/browser";

export type Ask = (query: Query) => Promise<unknown>;

/** A grid, or the measurements of a selection that is small enough. */
export type Place = SummaryModel | { readonly history: History; readonly state: SummaryState };

const MOST_STEPS_BACK = 10;

/** Where a summary is, and the way back. One request is under way at most, and the latest wins. */
export class Navigator {
  ask: Ask | undefined;
  place: Place;
  /** What the controls say, which may be ahead of `place`. */
  wanted: SummaryState;
  isWaiting = false;
  /** Why the last request failed. */
  failure: string | undefined;
  private earlier: SummaryModel[] = [];

  constructor(
    readonly home: SummaryModel,
    private readonly onChange: () => void,
  ) {
    this.place = home;
    this.wanted = home.state;
  }

  get isHome(): boolean {
    return "grid" in this.place && this.place.grid === this.home.grid;
  }

  async request(change: Partial<SummaryState>): Promise<void> {
    const { ask } = this;
    if (!ask) return;
    // Rows and a clicked node mean nothing in another list.
    const relists = ["cluster", "nodes", "worstFirst"].some((key) => key in change);
    this.wanted = {
      ...this.wanted,
      ...(relists && { rows: undefined, opened: undefined }),
      ...change,
    };
    if (this.isWaiting) return;
    this.isWaiting = true;
    this.failure = undefined;
    this.onChange();
    while (this.wanted !== this.place.state) await this.fetch(ask, this.wanted);
    this.isWaiting = false;
    this.onChange();
  }

  /** Notes a change that the page has made by itself. */
  amend(change: Partial<SummaryState>): void {
    const isSettled = this.wanted === this.place.state;
    this.place = { ...this.place, state: { ...this.place.state, ...change } };
    this.wanted = isSettled ? this.place.state : { ...this.wanted, ...change };
  }

  /** Needs no kernel. */
  back({ allTheWay = false } = {}): void {
    if (allTheWay) this.earlier = [];
    this.place = this.earlier.pop() ?? this.home;
    this.wanted = this.place.state;
    this.failure = undefined;
    this.onChange();
  }

  private async fetch(ask: Ask, state: SummaryState): Promise<void> {
    try {
      const answer = validate(answerSchema, await ask(state));
      if (state !== this.wanted) return;
      const left = this.place;
      this.place =
        "grid" in answer
          ? { state, grid: unpackGrid(answer.grid) }
          : { state, history: unpackHistory(answer.history) };
      if ("grid" in left) this.earlier = [...this.earlier, left].slice(-MOST_STEPS_BACK);
    } catch (error) {
      if (state !== this.wanted) return;
      this.failure = messageOf(error);
      this.wanted = this.place.state;
    }
  }
}
