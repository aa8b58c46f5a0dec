import { sum } from "d3-array";
import { formatCount } from "../../core/format";
import type { Frame } from "../../network/counters/frame";
import type { Topology } from "../../network/topology/topology";
import { MOST_BYTES } from "../shared/pack";
import { damagedOutput } from "../shared/validate";
import type { Packed } from "../shared/view";
import { packFrame, unpackFrame } from "./frames-codec";
import type { NetworkPayload } from "./kind";
import type { NetworkLook } from "./look";
import { unpackOverlays } from "./overlay/codec";
import { NO_OVERLAYS, type Overlays } from "./overlay/overlays";
import { packTopology, unpackTopology } from "./topology-codec";

/** What an output may add to a notebook, unless its topology and one frame are larger. */
const MOST_SAVED = 2_000_000;
/** What a notebook spends on a frame besides its data. */
const FRAME_OVERHEAD = 80;

/** Keeps the last frames that fit or, if `look.frame` is not among them, those up to that one. */
export function networkPayload(
  topology: Topology,
  frames: readonly Frame[],
  look: NetworkLook,
  extra: Pick<NetworkPayload, "title" | "stream" | "knobs" | "overlays"> = {},
): NetworkPayload {
  const packedTopology = packTopology(topology);
  const beside = [packedTopology, extra.overlays?.lists, extra.overlays?.routes];
  const room = MOST_SAVED - sum(beside, (packed) => packed?.deflated.length);
  let end = frames.length;
  let kept = packLast(frames, room);
  if (look.frame !== undefined && look.frame < end - kept.length) {
    end = look.frame + 1;
    kept = packLast(frames.slice(0, end), room);
  }
  const first = end - kept.length;
  return {
    kind: "network",
    topology: packedTopology,
    frames: kept,
    look: look.frame === undefined ? look : { ...look, frame: look.frame - first },
    ...(kept.length < frames.length && { excerpt: { first, total: frames.length } }),
    ...extra,
  };
}

function packLast(frames: readonly Frame[], room: number): Packed[] {
  const kept: Packed[] = [];
  let [saved, opened] = [0, 0];
  for (let index = frames.length - 1; index >= 0; index--) {
    const packed = packFrame(frames[index]);
    saved += packed.deflated.length + FRAME_OVERHEAD;
    opened += packed.bytes;
    if (kept.length > 0 && (saved > room || opened > MOST_BYTES)) break;
    kept.push(packed);
  }
  return kept.reverse();
}

export function openNetworkPayload(payload: NetworkPayload): {
  topology: Topology;
  frames: Frame[];
  overlays: Overlays;
} {
  const { excerpt, look } = payload;
  if (sum(payload.frames, ({ bytes }) => bytes) > MOST_BYTES) {
    throw damagedOutput("its frames are too large");
  }
  if (look.frame !== undefined && look.frame >= payload.frames.length) {
    throw damagedOutput("it lacks the frame to show");
  }
  const topology = unpackTopology(payload.topology);
  const frames = payload.frames.map((packed) => unpackFrame(topology, packed));
  const overlays = payload.overlays ? unpackOverlays(topology, payload.overlays) : NO_OVERLAYS;
  if (!excerpt) return { topology, frames, overlays };

  const [first, last] = [excerpt.first + 1, excerpt.first + frames.length].map(formatCount);
  const held = first === last ? `frame ${first}` : `frames ${first} to ${last}`;
  const note = `To keep the notebook small, this output holds only ${held} of ${formatCount(excerpt.total)}.`;
  return {
    topology,
    overlays,
    frames: frames.map((frame) => ({ ...frame, notes: [...(frame.notes ?? []), note] })),
  };
}
