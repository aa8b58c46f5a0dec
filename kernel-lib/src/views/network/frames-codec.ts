import * as v from "valibot";
import { Gap, type Counter, type Frame, type Values } from "../../network/counters/frame";
import type { Topology } from "../../network/topology/topology";
import { fromBase64, pack, toBase64, unpack } from "../shared/pack";
import { damagedOutput, finite, validate } from "../shared/validate";
import type { Packed } from "../shared/view";

/** Its buffers follow the counters: node values, node gaps, link values, link gaps, where present. */
export interface EncodedFrame {
  readonly header: object;
  readonly buffers: Uint8Array[];
}

const LATEST_TIME = 8.64e15;
const NUMBER_BYTES = Float64Array.BYTES_PER_ELEMENT;

const valuesHeader = v.object({ hasGaps: v.boolean() });
const frameHeader = v.object({
  time: v.optional(v.pipe(v.number(), v.minValue(-LATEST_TIME), v.maxValue(LATEST_TIME))),
  label: v.optional(v.string()),
  synthetic: v.optional(v.boolean()),
  notes: v.optional(v.array(v.string())),
  counters: v.array(
    v.object({
      name: v.string(),
      unit: v.string(),
      limit: v.optional(finite),
      nodes: valuesHeader,
      links: v.optional(valuesHeader),
    }),
  ),
});

/** The buffers are views of the frame's own arrays, not copies. */
export function encodeFrame({ time, label, synthetic, notes, counters }: Frame): EncodedFrame {
  const buffers: Uint8Array[] = [];
  const add = ({ values, gaps }: Values): object => {
    buffers.push(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    if (gaps) buffers.push(gaps);
    return { hasGaps: gaps !== undefined };
  };
  const headers = counters.map(({ name, unit, limit, nodes, links }) => ({
    name,
    unit,
    limit,
    nodes: add(nodes),
    links: links && add(links),
  }));
  return { header: { time, label, synthetic, notes, counters: headers }, buffers };
}

export function decodeFrame(
  topology: Topology,
  header: unknown,
  buffers: readonly (ArrayBuffer | ArrayBufferView)[],
): Frame {
  const { counters: headers, ...rest } = validate(frameHeader, header);
  let used = 0;
  // A copy, since a message's buffers need not be aligned for numbers.
  const take = (bytes: number): Uint8Array => {
    const buffer = buffers.at(used++);
    if (buffer?.byteLength !== bytes) throw damagedOutput("a frame does not fit its topology");
    return new Uint8Array(
      ArrayBuffer.isView(buffer)
        ? new Uint8Array(buffer.buffer, buffer.byteOffset, bytes)
        : new Uint8Array(buffer),
    );
  };
  const read = ({ hasGaps }: { hasGaps: boolean }, count: number): Values => {
    const values = new Float64Array(take(count * NUMBER_BYTES).buffer);
    if (!hasGaps) return { values };
    const gaps = take(count);
    for (let index = 0; index < count; index++) {
      if (gaps[index] > Gap.reset) throw damagedOutput("a value is missing for an unknown cause");
    }
    return { values, gaps };
  };
  const counters = headers.map(({ nodes, links, ...counter }): Counter => ({
    ...counter,
    nodes: read(nodes, topology.nodes.length),
    ...(links && { links: read(links, topology.links.length) }),
  }));
  if (used !== buffers.length) throw damagedOutput("a frame has values of no counter");
  return { ...rest, counters };
}

export function packFrame(frame: Frame): Packed {
  const { header, buffers } = encodeFrame(frame);
  return pack({ header, buffers: buffers.map((bytes) => toBase64(transpose(bytes, false))) });
}

const packedFrame = v.object({
  header: v.unknown(),
  buffers: v.array(v.pipe(v.string(), v.check(isBase64))),
});

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && !/[^A-Za-z0-9+/=]|=[^=]|===/.test(text);
}

export function unpackFrame(topology: Topology, packed: Packed): Frame {
  const { header, buffers } = validate(packedFrame, unpack(packed));
  return decodeFrame(
    topology,
    header,
    buffers.map((text) => transpose(fromBase64(text), true)),
  );
}

/** Puts the first bytes of all numbers together, then the second: like bytes deflate far better. */
function transpose(bytes: Uint8Array, isUndoing: boolean): Uint8Array {
  const count = Math.floor(bytes.length / NUMBER_BYTES);
  const [rows, columns] = isUndoing ? [NUMBER_BYTES, count] : [count, NUMBER_BYTES];
  const result = new Uint8Array(bytes);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      result[column * rows + row] = bytes[row * columns + column];
    }
  }
  return result;
}
