import { setTimeout as delay } from "node:timers/promises";
import { inspect } from "node:util";
import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import type { Frame } from "../../network/counters/frame";
import type { CounterSource, Sample } from "../../network/counters/source";
import { aTopology, type Topology } from "../../network/topology/topology";
import type { Knobs, KnobValues } from "../../tuning/trials/knobs";
import type { MeasuredTrial } from "../../tuning/trials/measured-trial";
import { requireKernel } from "../show";
import { watchSettings, type WatchOptions } from "./options";
import { Stream } from "./stream";

/** How long the viewer waits for a first frame, which is all that nbconvert may get to save. */
const FIRST_FRAME_MS = 2000;

export interface LiveStream<Declared extends Knobs = Knobs> {
  /** False after `stop`, and once its cell is run again, cleared or deleted. */
  readonly running: boolean;
  /** Adds a frame of your own. A stream that has stopped ignores it. */
  push(sample: Sample | Frame): void;
  /** Stops at once, and resolves when the output holds the last frames. */
  stop(): Promise<void>;
  /** The frames that are kept, oldest first. */
  frames(): Frame[];
  /**
   * Changes some knobs, as the viewer does, and resolves when their trial has ended. It rejects if
   * a value is not allowed, or if `apply` fails or is still running.
   */
  set(values: Partial<KnobValues<Declared>>): Promise<MeasuredTrial<Declared>>;
  /** The values that `apply` last took, or else the knobs' first ones. */
  settings(): KnobValues<Declared>;
  /** Every trial, from the viewer or from `set`, oldest first. */
  trials(): MeasuredTrial<Declared>[];
}

/**
 * Shows a network under the running cell and keeps colouring it, from `source` or from what you
 * push. The cell goes on meanwhile.
 */
export async function watch<const Declared extends Knobs = Knobs>(
  topology: Topology,
  source?: CounterSource,
  options: WatchOptions<Declared> = {},
): Promise<LiveStream<Declared>> {
  const host = requireKernel("watch");
  const settings = watchSettings(options as WatchOptions);
  checkArgument("watch", topology, aTopology);
  checkSource(source);

  const stream = new Stream(
    host,
    topology,
    source?.name ?? "frames pushed from the notebook",
    settings,
  );
  try {
    if (source) await Promise.race([stream.follow(source), delay(FIRST_FRAME_MS)]);
    await stream.output.show(host);
  } catch (error) {
    stream.endpoint.close("It could not be shown.");
    throw error;
  }
  // The tuner lets through only values of the declared knobs.
  return handleOf(stream) as LiveStream<Declared>;
}

function checkSource(source?: Partial<CounterSource> | null): void {
  if (source === undefined) return;
  if (typeof source?.read === "function" && typeof source.name === "string") return;
  throw new FleetlensError(
    "The second argument of watch is a source, such as simulated(topology), with a name and a " +
      "read function. To push frames yourself, give undefined.",
  );
}

function handleOf(stream: Stream): LiveStream {
  const { feed, output, tuner } = stream;
  const handle: LiveStream = {
    get running() {
      return !feed.hasEnded;
    },
    push: (sample) => stream.push(sample),
    stop() {
      stream.end("It was stopped from the notebook.");
      return output.flush();
    },
    frames: () => feed.recent.last(),
    async set(values) {
      if (!tuner)
        throw new FleetlensError(
          "This stream has no knobs. Give watch the options knobs and apply.",
        );
      const trial = await tuner.begin(values);
      await output.flush();
      if (trial.state === "failed") throw new FleetlensError(trial.message ?? "apply failed.");
      return trial;
    },
    settings: () => tuner?.values ?? {},
    trials: () => tuner?.log.all() ?? [],
  };
  // A cell that ends in `await watch(…)` prints the handle.
  const describe = (): string =>
    `LiveStream (${handle.running ? "running" : "stopped"}, ${countOf(feed.recent.count, "frame")})`;
  return Object.defineProperty(handle, inspect.custom, { value: describe });
}
