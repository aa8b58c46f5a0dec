import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { natural, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { lookSchema } from "./check-look";
import { withDerivedCounters } from "./derived-counters";
import { knobsSchema, type KnobsPayload } from "./knobs-protocol";
import type { NetworkLook } from "./look";
import { packedOverlaysSchema, type PackedOverlays } from "./overlay/codec";
import { drawWithOverlays } from "./overlay/still";
import { openNetworkPayload } from "./payload";

export interface NetworkPayload {
  readonly kind: "network";
  readonly topology: Packed;
  /** Each packed by itself; see frames-codec.ts. */
  readonly frames: readonly Packed[];
  /** Where the frames come from, if there were too many to keep. */
  readonly excerpt?: { readonly first: number; readonly total: number };
  readonly look: NetworkLook;
  readonly title?: string;
  /** The live stream that has further frames, while its kernel runs, and how many it had made. */
  readonly stream?: EndpointAddress & { readonly count?: number };
  readonly knobs?: KnobsPayload;
  /** Findings, jobs and routes. */
  readonly overlays?: PackedOverlays;
}

export const networkKind: ViewKind<NetworkPayload> = {
  names: ["network"],
  schema: v.object({
    kind: v.literal("network"),
    topology: packedSchema,
    frames: v.array(packedSchema),
    excerpt: v.optional(v.object({ first: natural, total: natural })),
    look: lookSchema,
    title: v.optional(v.string()),
    stream: v.optional(
      v.object({ id: v.string(), revision: v.optional(natural), count: v.optional(natural) }),
    ),
    knobs: v.optional(knobsSchema),
    overlays: v.optional(packedOverlaysSchema),
  }),
  still(payload, surface) {
    const { topology, frames, overlays } = openNetworkPayload(payload);
    const shown = frames.map((frame) => withDerivedCounters(topology, frame));
    const look = { ...payload.look, title: payload.title };
    return drawWithOverlays(topology, shown, look, overlays, surface);
  },
};
