import { EventEmitter, once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Frame } from "../../network/counters/frame";
import type { RecentFrames } from "../../network/counters/recent-frames";
import type { Batch, Position, Status } from "../../views/network/stream-protocol";

const MEGABYTE = 2 ** 20;
/** A new view is given the recent past; one that falls behind, only what is quick to send. */
const CATCH_UP_BYTES = 8 * MEGABYTE;
const BATCH_BYTES = MEGABYTE / 2;

/** A stream's frames and status, which each view takes at its own pace. */
export class Feed {
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly recent: RecentFrames,
    public status: Status,
  ) {}

  get hasEnded(): boolean {
    return this.status.state === "ended";
  }

  add(frame: Frame): void {
    this.recent.add(frame);
    this.events.emit("frame", frame);
    this.events.emit("change");
  }

  setStatus(status: Status): void {
    if (this.hasEnded) return;
    this.status = status;
    this.events.emit("status");
    this.events.emit("change");
  }

  onFrame(listener: (frame: Frame) => void): void {
    this.events.on("frame", listener);
  }

  onStatus(listener: () => void): void {
    this.events.on("status", listener);
  }

  /** Waits until there is something that a view at `position` does not have. */
  async after(position: Position): Promise<Batch> {
    while (
      position.count === this.recent.count &&
      isDeepStrictEqual(position.status, this.status)
    ) {
      await once(this.events, "change");
    }
    const { recent, status } = this;
    const mostBytes = position.status ? BATCH_BYTES : CATCH_UP_BYTES;
    return {
      count: recent.count,
      status,
      frames: recent.last(recent.count - position.count, mostBytes),
    };
  }
}
