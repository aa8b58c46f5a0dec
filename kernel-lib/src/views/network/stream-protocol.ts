import * as v from "valibot";
import type { Frame } from "../../network/counters/frame";
import type { Topology } from "../../network/topology/topology";
import type { Parcel } from "../shared/channel";
import { natural, validate } from "../shared/validate";
import { decodeFrame, encodeFrame } from "./frames-codec";

export interface Status {
  readonly state: "live" | "stale" | "ended";
  readonly message: string;
}

/** What a view knows. The kernel answers once it knows more. A new view has no status. */
export interface Position {
  readonly count: number;
  readonly status?: Status;
}

const status = v.object({ state: v.picklist(["live", "stale", "ended"]), message: v.string() });

export const positionSchema: v.GenericSchema<unknown, Position> = v.object({
  count: natural,
  status: v.optional(status),
});

export interface Batch {
  /** The number of frames that the stream has made. `frames` are the last of them. */
  readonly count: number;
  readonly status: Status;
  readonly frames: readonly Frame[];
}

const batchSchema = v.object({
  count: natural,
  status,
  frames: v.array(v.object({ header: v.unknown(), buffers: natural })),
});

export function encodeBatch(batch: Batch): Parcel {
  const encoded = batch.frames.map((frame) => encodeFrame(frame));
  const frames = encoded.map(({ header, buffers }) => ({ header, buffers: buffers.length }));
  return { value: { ...batch, frames }, buffers: encoded.flatMap(({ buffers }) => buffers) };
}

export function decodeBatch(topology: Topology, { value, buffers = [] }: Parcel): Batch {
  const batch = validate(batchSchema, value);
  const unused = [...buffers];
  const frames = batch.frames.map((frame) =>
    decodeFrame(topology, frame.header, unused.splice(0, frame.buffers)),
  );
  return { ...batch, frames };
}
