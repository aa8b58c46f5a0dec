import * as v from "valibot";
import {
  ADD_METHOD,
  messageOf,
  packedSchema,
  packTrial,
  TRIALS_METHOD,
  TRIALS_NOTICE,
  unpackTrial,
  validate,
  type Study,
} from "../../../../kernel-lib/src/browser";
import type { Connection } from "../shared/connection";

/** Gives the kernel the page's trials, and the page those that other views gave the kernel. */
export class KernelSync {
  /** Why the kernel lacks some trials; undefined if it has them, or soon will. */
  problem: string | undefined = "It has no kernel.";
  private connection: Connection | undefined;
  /** How many of the kernel's trials the page has seen. */
  private received = 0;
  /** The indices of the trials that the kernel is known to have. An output may hold others. */
  private readonly kept = new Set<number>();
  private readonly firstCount: number;
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly study: Study,
    private readonly onChange: () => void,
  ) {
    this.firstCount = study.trials.length;
  }

  /** Of the trials that were added since the view opened. */
  get unsavedCount(): number {
    const { study, firstCount, kept } = this;
    return study.trials.filter((_, index) => index >= firstCount && !kept.has(index)).length;
  }

  connect(connection: Connection): void {
    this.connection = connection;
    this.problem = undefined;
    connection.onNotice(TRIALS_NOTICE, () => this.run());
    this.run();
  }

  /** What fails now is tried again at the next call. */
  run(): void {
    const { connection } = this;
    if (!connection) return;
    this.queue = this.queue.then(async () => {
      this.problem = await this.exchange(connection).then(() => undefined, messageOf);
      this.onChange();
    });
  }

  private async exchange(connection: Connection): Promise<void> {
    const { study } = this;
    const { value } = await connection.request(TRIALS_METHOD, { from: this.received });
    for (const packed of validate(v.array(packedSchema), value)) {
      this.kept.add(study.add(unpackTrial(study.plan, packed)));
      this.received++;
    }
    // Before the next requests, which wait while the kernel computes.
    this.onChange();
    for (const [index, trial] of study.trials.entries()) {
      if (this.kept.has(index)) continue;
      await connection.request(ADD_METHOD, packTrial(trial));
      this.kept.add(index);
    }
  }
}
