import { appendFileSync, closeSync, openSync } from "node:fs";
import { FleetlensError, messageOf } from "../../core/error";
import { resolvePath } from "../../io/files/files";
import type { Frame } from "../../network/counters/frame";
import type { Topology } from "../../network/topology/topology";
import { frameBytes, openingBytes } from "../../views/network/stream-file";

const CAUSES = new Map([
  ["EEXIST", "The file exists, and a recording never overwrites one. Choose another name."],
  ["ENOENT", "Its folder does not exist. Make it first."],
  ["EACCES", "You have no permission to write there."],
]);

/** Appends each frame to a new file before returning, so a kernel that dies loses none. */
export class Recorder {
  /** Why the recording stopped before the stream did, if it has. */
  failure: string | undefined;
  private descriptor: number | undefined;

  constructor(
    private readonly file: string,
    topology: Topology,
    title?: string,
  ) {
    const opening = openingBytes(topology, title);
    try {
      this.descriptor = openSync(resolvePath(file), "ax");
      appendFileSync(this.descriptor, opening);
    } catch (error) {
      this.close();
      const cause = CAUSES.get((error as NodeJS.ErrnoException).code ?? "");
      throw new FleetlensError(cause ?? `It cannot be written: ${messageOf(error)}.`, { file });
    }
  }

  /** A full disk ends the recording, not the stream. */
  add(frame: Frame): void {
    if (this.descriptor === undefined) return;
    try {
      appendFileSync(this.descriptor, frameBytes(frame));
    } catch (error) {
      this.failure = `The recording to ${this.file} has stopped: ${messageOf(error)}.`;
      this.close();
    }
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    try {
      if (descriptor !== undefined) closeSync(descriptor);
    } catch (error) {
      this.failure ??= `The recording to ${this.file} may lack its end: ${messageOf(error)}.`;
    }
  }
}
