import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { Uint8ArrayList } from "uint8arraylist";
import { FleetlensError } from "../error";
import { theOption } from "../options";
import { encodingAtStart, encodingOfAccents, START_BYTES } from "./encodings";
import { refuseOtherFormats } from "./other-formats";

const utf8 = new TextDecoder();

/** Decodes a file chunk by chunk, all in one encoding, and makes every line break a "\n". */
export class ChunkDecoder {
  /** Unset for as long as the file is ASCII, which reads the same in all that it may prove to be. */
  private found?: string;
  private decoder?: InstanceType<typeof TextDecoder>;
  private readonly pending = new Uint8ArrayList();
  private isAtStart = true;
  private endedInReturn = false;
  private line = 1;

  constructor(
    private readonly file: string,
    private readonly given: string | undefined,
  ) {}

  get encoding(): string {
    return this.found ?? "UTF-8";
  }

  /** Whether the next bytes begin a line, and would mean the same in ASCII if they were that. */
  get awaitsAsciiLine(): boolean {
    return (
      this.pending.length === 0 &&
      !this.endedInReturn &&
      !/^(?:UTF-16|ISO-2022)/.test(this.encoding)
    );
  }

  /** Counts lines that were read some other way. */
  skip(lines: number): void {
    this.line += lines;
  }

  /** With no chunk, ends the file. */
  decode(chunk?: Uint8Array): string {
    if (chunk) this.pending.append(chunk);
    if (chunk && this.isAtStart && this.pending.length < START_BYTES) return "";
    const all = this.pending.subarray();
    if (this.isAtStart) {
      this.found = encodingAtStart(all, this.given);
      refuseOtherFormats(this.file, all, this.encoding, this.given);
      this.isAtStart = false;
    }
    // The detector must not see half of a character, so the last one waits for the next chunk.
    const held = [3, 2, 1].findLast((back) => chunk && all[all.length - back] >= 0xc0) ?? 0;
    this.pending.consume(all.length);
    // A copy, since the caller may use a chunk's memory again.
    if (held > 0) this.pending.append(Uint8Array.from(all.subarray(-held)));
    return this.withLineFeeds(this.toText(all.subarray(0, all.length - held), !!chunk));
  }

  private toText(bytes: Uint8Array, stream: boolean): string {
    if (this.found === undefined) {
      const text = utf8.decode(bytes);
      const isAscii = text.length === bytes.length && !text.includes("\ufffd");
      if (isAscii) return text;
      this.found = encodingOfAccents(bytes);
    }
    this.decoder ??= new TextDecoder(this.found, { fatal: !this.found.startsWith("UTF-16") });
    try {
      return this.decoder.decode(bytes, { stream });
    } catch {
      // A file that is still being written may end in half a character.
      if (!stream && bytes.every((byte) => byte >= 0x80)) return "\ufffd";
      const [valid] = new TextDecoder(this.found).decode(bytes).split("\ufffd", 1);
      this.withLineFeeds(valid);
      const remedy = `Save the whole file in one encoding, or name it with ${theOption("encoding")}.`;
      const place = { file: this.file, line: this.line };
      throw new FleetlensError(`This line is not valid ${this.found}. ${remedy}`, place);
    }
  }

  private withLineFeeds(decoded: string): string {
    let text = this.endedInReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    if (decoded !== "") this.endedInReturn = decoded.endsWith("\r");
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.line++;
    return text;
  }
}
