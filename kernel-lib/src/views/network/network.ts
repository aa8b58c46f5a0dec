import { checkArgument } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import { countOf } from "../../core/format";
import { unknownName } from "../../core/names";
import { anyText, checkOptions } from "../../core/options";
import type { Frame, Values } from "../../network/counters/frame";
import { toFrames } from "../../network/counters/frame-builder";
import type { Sample } from "../../network/counters/source";
import { aTopology, type Topology } from "../../network/topology/topology";
import type { View } from "../shared/view";
import { LOOK_RULES } from "./check-look";
import { needsOf, withDerivedCounters } from "./derived-counters";
import type { NetworkLook } from "./look";
import { packOverlays } from "./overlay/codec";
import { OVERLAY_RULES, type OverlayOptions } from "./overlay/overlays";
import { networkPayload } from "./payload";
import { counterOf } from "./scale";

export interface NetworkOptions extends NetworkLook, OverlayOptions {
  /** Default: the topology's name. */
  readonly title?: string;
}

/**
 * A network in 3D, coloured by frames of counters. Without frames, it shows the structure alone.
 *
 * @example
 * await show(network(torus([2, 2]), { counters: { load: { nodes: [1, 5, 2, 9] } } }));
 */
export function network(
  topology: Topology,
  frames: Frame | Sample | readonly Frame[] | readonly Sample[] = [],
  options: NetworkOptions = {},
): View {
  checkArgument("network", topology, aTopology);
  checkOptions(options, { ...LOOK_RULES, ...OVERLAY_RULES, title: anyText });
  const { title, findings, jobs, job, routes, ...look } = options;
  const all = framesOf(topology, [frames].flat());
  const shown = framesWith(topology, all, look.counter);
  if (look.frame !== undefined && look.frame >= all.length) {
    throw new FleetlensError(
      `There is no frame ${look.frame} among ${countOf(all.length, "frame")}. They count from 0.`,
    );
  }
  const opening = { ...look, frame: look.frame ?? lastBusyFrame(shown, look.counter) };
  const overlays = packOverlays(topology, { findings, jobs, job, routes });
  const extra = { ...(title !== undefined && { title }), ...(overlays && { overlays }) };
  return { payload: networkPayload(topology, all, opening, extra) };
}

/** The frames, with their derived counters if `counter` is none of their own. */
function framesWith(
  topology: Topology,
  frames: readonly Frame[],
  counter: string | undefined,
): readonly Frame[] {
  if (counter === undefined || frames.some((frame) => counterOf(frame, counter))) return frames;
  const derived = frames.map((frame) => withDerivedCounters(topology, frame));
  const names = new Set(derived.flatMap(({ counters }) => counters.map(({ name }) => name)));
  if (names.has(counter)) return derived;
  const needs = needsOf(topology, counter);
  throw needs ? new FleetlensError(needs) : unknownName("counter", counter, [...names]);
}

/** A run often ends on frames of zeros, which make a poor first picture. Undefined for the last. */
function lastBusyFrame(frames: readonly Frame[], counter?: string): number | undefined {
  const index = frames.findLastIndex((frame) =>
    counterOf(frame, counter)?.nodes.values.some(Boolean),
  );
  return index >= 0 && index < frames.length - 1 ? index : undefined;
}

export const isFrame = (item: Frame | Sample | undefined): item is Frame =>
  Array.isArray(item?.counters);

const isSample = (item: Frame | Sample | undefined): item is Sample =>
  !isFrame(item) && (item?.counters ?? item?.readings ?? item?.down) !== undefined;

function framesOf(topology: Topology, given: readonly (Frame | Sample)[]): readonly Frame[] {
  if (given.every(isFrame)) {
    for (const frame of given) checkFit(topology, frame);
    return given;
  }
  if (given.every(isSample)) return toFrames(topology, given);
  throw new FleetlensError(
    "network takes frames or samples second, and options third. For a value per node, " +
      "give { counters: { load: { nodes: values } } }.",
  );
}

export function checkFit(topology: Topology, { counters }: Frame): void {
  for (const counter of counters) {
    for (const element of ["nodes", "links"] as const) {
      const { length } = topology[element];
      const given: Partial<Values> | undefined = counter[element];
      if (!given && element === "links") continue;
      if (given?.values?.byteLength === length * Float64Array.BYTES_PER_ELEMENT) continue;
      throw new FleetlensError(
        `The counter ${quote(counter.name)} needs a Float64Array with a value for each of the ` +
          `${length} ${element} of ${quote(topology.name)}. Make its frames with toFrames, for this topology.`,
      );
    }
  }
}
