import { FALSE_ALARM, waysToBeBad } from "./departure";
import { goodRunsNeeded } from "./recovery";
import { RECENT } from "./trace";

/** A series keeps failing from this many failed runs; more where healthy nodes fail now and then. */
const FEWEST_FAILED = 3;
const FEWEST_GOOD = 3;

/** How often the runs of like series fail by accident. */
export class Accidents {
  runs = 0;
  failed = 0;

  get rate(): number {
    return (this.failed + 0.5) / (this.runs + 100);
  }
}

/** Which of one series' latest runs failed. */
export class Failures {
  /** The latest failed runs, the oldest first. `run` counts all of the series' runs. */
  private failed: { run: number; time: number; round: number }[] = [];
  private runs = 0;
  private sinceOpened = { runs: 0, failed: 0 };

  constructor(private readonly accidents: Accidents) {}

  addGood(isOpen: boolean): void {
    this.runs++;
    this.accidents.runs++;
    // A failure is an accident only once it is clear that it began nothing.
    const heldBack = Math.min(this.runs >> 1, RECENT);
    while (!isOpen && this.failed.length > 0 && this.runs - this.failed[0].run > heldBack) {
      this.failed.shift();
      this.accidents.failed++;
    }
  }

  addFailed(time: number, round: number): void {
    if (this.failed.push({ run: ++this.runs, time, round }) > RECENT) this.failed.shift();
    const { runs, failed } = this.sinceOpened;
    const gap = this.runs - (this.failed.at(-2)?.run ?? this.runs - 1);
    this.sinceOpened = { runs: runs + gap, failed: failed + 1 };
  }

  /** The latest stretch of runs in which more failed than accidents explain. */
  findStretch(): { time: number; round: number; failed: number; runs: number } | undefined {
    for (let failed = FEWEST_FAILED; failed <= this.failed.length; failed++) {
      const { run, time, round } = this.failed[this.failed.length - failed];
      const runs = this.runs - run + 1;
      if (waysToBeBad(failed, runs) * this.accidents.rate ** failed > FALSE_ALARM) continue;
      this.sinceOpened = { runs, failed };
      return { time, round, failed, runs };
    }
    return undefined;
  }

  get isOver(): boolean {
    const { runs, failed } = this.sinceOpened;
    const good = this.runs - (this.failed.at(-1)?.run ?? 0);
    return good >= (failed === runs ? FEWEST_GOOD : goodRunsNeeded(failed, runs, FEWEST_GOOD));
  }

  forget(): void {
    this.failed = [];
  }
}
