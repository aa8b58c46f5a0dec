import { setTimeout as delay } from "node:timers/promises";
import { inspect } from "node:util";
import type { Frame } from "../counters/frame";
import type { CounterSource, Sample } from "../counters/source";
import { requireKernel } from "../display/show";
import { FleetlensError } from "../support/error";
import { countOf } from "../support/format";
import type { Topology } from "../topology/topology";
import { watchSettings, type WatchOptions } from "./options";
import { Stream } from "./stream";

/** How long the viewer waits for a first frame, which is all that nbconvert may get to save. */
const FIRST_FRAME_MS = 2000;

export interface LiveStream {
  /** False after `stop`, and once its cell is run again, cleared or deleted. */
  readonly running: boolean;
  /** Adds a frame of your own. A stream that has stopped ignores it. */
  push(sample: Sample | Frame): void;
  /** Stops at once, and resolves when the output holds the last frames. */
  stop(): Promise<void>;
  /** The frames that are kept, oldest first. */
  frames(): Frame[];
}

/**
 * Shows a network under the running cell and keeps colouring it, from `source` or from what you
 * push. The cell goes on meanwhile.
 */
export async function watch(
  topology: Topology,
  source?: CounterSource,
  options: WatchOptions = {},
): Promise<LiveStream> {
  const host = requireKernel("watch");
  const settings = watchSettings(options);
  checkArguments(topology, source);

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
  return handleOf(stream);
}

function checkArguments(
  topology?: Partial<Topology>,
  source?: Partial<CounterSource> | null,
): void {
  if (!topology?.links) {
    throw new FleetlensError("watch takes a topology first, as in watch(torus([4, 4]), source).");
  }
  if (source === undefined) return;
  if (typeof source?.read === "function" && typeof source.name === "string") return;
  throw new FleetlensError(
    "The second argument of watch is a source, such as simulated(topology), with a name and a " +
      "read function. To push frames yourself, give undefined.",
  );
}

function handleOf(stream: Stream): LiveStream {
  const { feed, output } = stream;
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
  };
  // A cell that ends in `await watch(…)` prints the handle.
  const describe = (): string =>
    `LiveStream (${handle.running ? "running" : "stopped"}, ${countOf(feed.recent.count, "frame")})`;
  return Object.defineProperty(handle, inspect.custom, { value: describe });
}
