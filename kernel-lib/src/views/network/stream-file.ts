// A stream saved to disk. Files outlive releases: docs/reference/network-formats.md gives the
// format, and test/notebook/fixtures holds a file of each version.
import { sum } from "d3-array";
import { strFromU8, strToU8 } from "fflate";
import { Uint8ArrayList } from "uint8arraylist";
import * as v from "valibot";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import type { Frame } from "../../network/counters/frame";
import { RecentFrames } from "../../network/counters/recent-frames";
import type { Topology } from "../../network/topology/topology";
import { natural } from "../shared/validate";
import { decodeFrame, encodeFrame } from "./frames-codec";
import { packTopology, unpackTopology } from "./topology-codec";

const NAME = "fleetlens stream ";
const SIGNATURE = strToU8(`${NAME}1\n`);
/** A record starts with the size of its JSON, the size of its data, and a check on those two. */
const PREFIX_BYTES = 12;
const SIZES_CHECK = 0x666c6e73;

const recordSchema = v.object({ header: v.unknown(), sizes: v.array(natural) });
const openingSchema = v.object({
  topology: v.object({ bytes: natural, deflated: v.string() }),
  title: v.optional(v.string()),
});

/** What `watch` wrote with its `record` option. */
export interface SavedStream {
  readonly topology: Topology;
  readonly frames: readonly Frame[];
  readonly title?: string;
  /** Says if the file was cut short, or if frames were left out. */
  readonly warnings: readonly string[];
}

export function isStreamFile(bytes: Uint8Array): boolean {
  return strFromU8(bytes.subarray(0, NAME.length), true) === NAME;
}

export function openingBytes(topology: Topology, title?: string): Uint8Array {
  return new Uint8ArrayList(
    SIGNATURE,
    record({ topology: packTopology(topology), title }, []),
  ).slice();
}

export function frameBytes(frame: Frame): Uint8Array {
  const { header, buffers } = encodeFrame(frame);
  return record(header, buffers);
}

function record(header: object, buffers: readonly Uint8Array[]): Uint8Array {
  const sizes = buffers.map(({ length }) => length);
  const json = strToU8(JSON.stringify({ header, sizes }));
  const dataBytes = sum(sizes);
  const prefix = new DataView(new ArrayBuffer(PREFIX_BYTES));
  prefix.setUint32(0, json.length, true);
  prefix.setUint32(4, dataBytes, true);
  prefix.setInt32(8, json.length ^ dataBytes ^ SIZES_CHECK, true);
  return new Uint8ArrayList(new Uint8Array(prefix.buffer), json, ...buffers).slice();
}

/** Reads a file piece by piece into `frames`, so that it may be larger than the memory. */
export class StreamFileReader {
  private readonly queue = new Uint8ArrayList();
  private isSigned = false;
  private opening: { topology: Topology; title?: string } | undefined;

  constructor(
    private readonly file: string,
    private readonly frames: RecentFrames = new RecentFrames(Infinity, Infinity),
  ) {}

  push(bytes: Uint8Array): void {
    this.queue.append(bytes);
    if (!this.isSigned && this.queue.length >= SIGNATURE.length) this.readSignature();
    while (this.isSigned && this.readRecord());
  }

  finish(): SavedStream {
    if (!this.opening) throw this.error("The file ends before its topology, so it holds no frame.");
    const [frames, count] = [this.frames.last(), countOf(this.frames.count, "frame")];
    const warnings: string[] = [];
    if (this.queue.length > 0) {
      warnings.push(`${this.file} is cut short, or still being written, after ${count}.`);
    }
    if (frames.length < this.frames.count) {
      warnings.push(`${this.file} has ${count}, of which these are the last ${frames.length}.`);
    }
    return { ...this.opening, frames, warnings };
  }

  private readSignature(): void {
    const start = this.take(SIGNATURE.length);
    this.isSigned = SIGNATURE.every((byte, index) => start[index] === byte);
    if (this.isSigned) return;
    throw this.error(
      isStreamFile(start)
        ? "This stream is from a newer fleetlens, or was copied as text. Upgrade, or copy it as binary."
        : "This is not a saved stream. The `record` option of `watch` writes one.",
    );
  }

  /** False when the next record is not whole yet. */
  private readRecord(): boolean {
    if (this.queue.length < PREFIX_BYTES) return false;
    const prefix = this.queue.sublist(0, PREFIX_BYTES);
    const [jsonBytes, dataBytes] = [prefix.getUint32(0, true), prefix.getUint32(4, true)];
    if (prefix.getInt32(8, true) !== (jsonBytes ^ dataBytes ^ SIZES_CHECK)) {
      // After a power cut, a file can end in zeros.
      if ([...this.queue].every((piece) => piece.every((byte) => byte === 0))) return false;
      throw this.damaged();
    }
    if (this.queue.length < PREFIX_BYTES + jsonBytes + dataBytes) return false;
    this.queue.consume(PREFIX_BYTES);
    try {
      const json: unknown = JSON.parse(strFromU8(this.take(jsonBytes)));
      const { header, sizes } = v.parse(recordSchema, json);
      if (sum(sizes) !== dataBytes) throw this.damaged();
      this.accept(
        header,
        sizes.map((size) => this.take(size)),
      );
    } catch {
      throw this.damaged();
    }
    return true;
  }

  private take(count: number): Uint8Array {
    const bytes = this.queue.subarray(0, count);
    this.queue.consume(count);
    return bytes;
  }

  private accept(header: unknown, buffers: Uint8Array[]): void {
    if (this.opening) return this.frames.add(decodeFrame(this.opening.topology, header, buffers));
    const { topology, title } = v.parse(openingSchema, header);
    this.opening = { topology: unpackTopology(topology), title };
  }

  private damaged(): FleetlensError {
    const part = this.opening ? `Frame ${this.frames.count + 1}` : "The topology";
    return this.error(`${part} is damaged. Copy the file again.`);
  }

  private error(message: string): FleetlensError {
    return new FleetlensError(message, { file: this.file });
  }
}
