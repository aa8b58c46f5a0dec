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
  private received: number;
  /** The indices of the trials that the kernel is known to have. */
  private readonly kept: Set<number>;
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly study: Study,
    private readonly onChange: () => void,
  ) {
    this.received = study.trials.length;
    this.kept = new Set(study.trials.keys());
  }

  get unsavedCount(): number {
    return this.study.trials.length - this.kept.size;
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
      const trial = unpackTrial(study.plan, packed);
      if (study.indexOf(trial) < 0) study.trials.push(trial);
      this.kept.add(study.indexOf(trial));
      this.received++;
    }
    for (const [index, trial] of study.trials.entries()) {
      if (this.kept.has(index)) continue;
      await connection.request(ADD_METHOD, packTrial(trial));
      this.kept.add(index);
    }
  }
}
