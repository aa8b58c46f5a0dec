import * as v from "valibot";
import type { Display, KernelHost, Output } from "../kernel/host";
import { OUTPUT_METHOD, OUTPUT_NOTICE } from "../views/network/stream-names";
import { MIME_TYPE, type EndpointAddress, type Payload } from "../views/shared/view";
import type { Endpoint } from "./endpoint";
import { toOutput } from "./show";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;
/** Drawing the picture holds up the kernel, so it gets at most a fiftieth of the time. */
const PAUSE_PER_COST = 50;

/** Keeps an output, which is what a notebook saves, not far behind what it shows live. */
export class SavedOutput {
  private latest: Output = { data: {} };
  private revision = 0;
  private display: Display | undefined;
  private isBehind = false;
  private timer: NodeJS.Timeout | undefined;
  private pause = FIRST_PAUSE_MS;
  private renewal: Promise<void> = Promise.resolve();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly payload: (address: EndpointAddress) => Payload,
  ) {
    endpoint.serve(OUTPUT_METHOD, v.nullable(v.number()), (known) => ({
      value: known !== null && known >= this.revision ? null : this.latest.data,
    }));
    endpoint.onClose(() => {
      clearTimeout(this.timer);
      this.display = undefined;
    });
  }

  async show(host: KernelHost): Promise<void> {
    this.isBehind = false;
    this.latest = await toOutput(this.nextPayload());
    this.display = host.display(this.latest);
    await this.flush();
  }

  /** The first change after a quiet time is taken up at once, before its cell can end. */
  invalidate(): void {
    const isDue = !this.isBehind && this.timer === undefined;
    this.isBehind = true;
    if (isDue) void this.flush();
  }

  /** Resolves once the output has every change made so far. */
  flush(): Promise<void> {
    return (this.renewal = this.renewal.then(() => this.renew()));
  }

  private nextPayload(): Payload {
    return this.payload({ id: this.endpoint.id, revision: ++this.revision });
  }

  private async renew(): Promise<void> {
    if (!this.isBehind || !this.display) return;
    this.isBehind = false;
    const start = performance.now();
    const payload = this.nextPayload();
    // Frames matter more than their picture: if it cannot be drawn, the last one stays.
    this.latest = await toOutput(payload).catch(() => ({
      data: { ...this.latest.data, [MIME_TYPE]: payload },
    }));
    this.publish(performance.now() - start);
  }

  private publish(cost: number): void {
    if (!this.display) return;
    this.display.update(this.latest);
    this.endpoint.notify(OUTPUT_NOTICE, this.revision);
    clearTimeout(this.timer);
    const pause = Math.max(this.pause, cost * PAUSE_PER_COST);
    this.pause = Math.min(this.pause * 2, LONGEST_PAUSE_MS);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.flush();
    }, pause).unref();
  }
}
