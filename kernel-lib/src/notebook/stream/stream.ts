import type { KernelHost } from "../../kernel/host";
import type { Frame } from "../../network/counters/frame";
import { FrameBuilder } from "../../network/counters/frame-builder";
import { RecentFrames } from "../../network/counters/recent-frames";
import type { CounterSource, Sample } from "../../network/counters/source";
import type { Topology } from "../../network/topology/topology";
import { isUnderWay } from "../../tuning/trials/measured-trial";
import { decodeFrame, encodeFrame } from "../../views/network/frames-codec";
import { checkFit, isFrame } from "../../views/network/network";
import { packOverlays, type PackedOverlays } from "../../views/network/overlay/codec";
import { networkPayload } from "../../views/network/payload";
import { FRAMES_METHOD } from "../../views/network/stream-names";
import { encodeBatch, positionSchema } from "../../views/network/stream-protocol";
import type { EndpointAddress, Payload } from "../../views/shared/view";
import { Endpoint } from "../endpoint";
import { knobsPayload, serveKnobs } from "../knobs/serve";
import { Tuner } from "../knobs/tuner";
import { SavedOutput } from "../saved-output";
import { Feed } from "./feed";
import type { WatchSettings } from "./options";
import { poll } from "./poll";
import { Recorder } from "./recorder";

const MEGABYTE = 2 ** 20;
const KEPT_BYTES = 256 * MEGABYTE;
const SAVED_FRAMES = 30;
const SAVED_BYTES = MEGABYTE;
const LEAST_PATIENCE_MS = 2000;
/** Totals give no rate until their second reading, which therefore comes early. */
const SECOND_READ_MS = 500;

/** Takes samples in, and hands frames to the views, the saved output and the recording. */
export class Stream {
  readonly feed: Feed;
  readonly endpoint: Endpoint;
  readonly output: SavedOutput;
  readonly tuner: Tuner | undefined;
  private readonly builder: FrameBuilder;
  private readonly overlays: PackedOverlays | undefined;
  private readonly recorder: Recorder | undefined;
  private readonly stopping = new AbortController();

  constructor(
    host: KernelHost,
    private readonly topology: Topology,
    private readonly name: string,
    private readonly settings: WatchSettings,
  ) {
    const { keepFrames, record, title, tuning } = settings;
    this.overlays = packOverlays(topology, settings.overlays);
    this.builder = new FrameBuilder(topology);
    this.feed = new Feed(new RecentFrames(keepFrames, KEPT_BYTES), {
      state: "live",
      message: name,
    });
    this.recorder = record === undefined ? undefined : new Recorder(record, topology, title);
    this.endpoint = new Endpoint(host);
    this.output = new SavedOutput(this.endpoint, (address) => this.payload(address));
    this.endpoint.serve(FRAMES_METHOD, positionSchema, async (position) =>
      encodeBatch(await this.feed.after(position)),
    );
    this.endpoint.onClose((reason) => this.end(reason));
    if (!tuning) return;
    this.tuner = new Tuner(this.feed, tuning);
    serveKnobs(this.endpoint, this.tuner);
    const { log } = this.tuner;
    log.events.on("change", () => {
      this.output.invalidate();
      // A notebook that is saved just after a trial must have it.
      if (!log.all().some(isUnderWay)) void this.output.flush();
    });
  }

  push(given: Sample | Frame): void {
    if (this.feed.hasEnded) return;
    if (!isFrame(given)) return this.add(this.build(given));
    checkFit(this.topology, given);
    // A copy, since the caller may fill the same arrays again.
    const { header, buffers } = encodeFrame(given);
    this.add(decodeFrame(this.topology, header, buffers));
  }

  /** Reads `source` until the stream ends. Resolves at its first frame or failure. */
  follow(source: CounterSource): Promise<void> {
    const { intervalSeconds, timeoutSeconds } = this.settings;
    const interval = intervalSeconds * 1000;
    let samples = 0;
    let isPriming = false;
    return new Promise((resolve) => {
      void poll(source, {
        interval: () => (isPriming ? Math.min(interval, SECOND_READ_MS) : interval),
        patience: Math.max(3 * interval, LEAST_PATIENCE_MS),
        timeout: timeoutSeconds * 1000,
        signal: this.stopping.signal,
        onSample: (sample) => {
          const frame = this.build(sample);
          isPriming = ++samples === 1 && (sample.readings ?? []).some((each) => each.cumulative);
          if (isPriming) return;
          this.add(frame);
          resolve();
        },
        onStale: (message) => {
          isPriming = false;
          this.feed.setStatus({ state: "stale", message });
          resolve();
        },
      });
    });
  }

  /** Views can still fetch the frames afterwards, for as long as the cell lasts. */
  end(reason: string): void {
    this.stopping.abort();
    this.recorder?.close();
    this.feed.setStatus({ state: "ended", message: this.withFailure(reason) });
  }

  private build(sample: Sample): Frame {
    return this.builder.build(isTimeless(sample) ? { ...sample, time: Date.now() } : sample);
  }

  private add(frame: Frame): void {
    this.recorder?.add(frame);
    this.feed.add(frame);
    this.feed.setStatus({ state: "live", message: this.withFailure(this.name) });
    this.output.invalidate();
  }

  private withFailure(message: string): string {
    return this.recorder?.failure ? `${message} · ${this.recorder.failure}` : message;
  }

  private payload(address: EndpointAddress): Payload {
    const { recent } = this.feed;
    const { look, title } = this.settings;
    const stream = { ...address, count: recent.count };
    return networkPayload(this.topology, recent.last(SAVED_FRAMES, SAVED_BYTES), look, {
      title,
      stream,
      ...(this.overlays && { overlays: this.overlays }),
      ...(this.tuner && { knobs: knobsPayload(this.tuner) }),
    });
  }
}

/** Whatever is not a sample at all is left for the builder to refuse. */
function isTimeless(sample: unknown): boolean {
  return typeof sample === "object" && sample !== null && (sample as Sample).time === undefined;
}
