import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { isomorphicDecode, isomorphicEncode } from "@exodus/bytes/encoding-lite.js";
import { Uint8ArrayList } from "uint8arraylist";
import { FleetlensError } from "../error";
import { theOption } from "../options";
import { detectInLine, detectUtf16, encodingNamed } from "./encodings";
import { binaryFile, refuseOtherFormats } from "./other-formats";

const START_BYTES = 64;
const INVALID = "\ufffd";

const decode = (bytes: Uint8Array, encoding: string): string =>
  new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);

/** Decodes a file chunk by chunk, and makes every line break a "\n". */
export class ChunkDecoder {
  /** What the bytes so far have proved to be. */
  encoding = "UTF-8";
  private readonly pending = new Uint8ArrayList();
  private isStarted = false;
  /** Set where one encoding holds for the whole file. */
  private decoder?: InstanceType<typeof TextDecoder>;
  private endedInReturn = false;
  private line = 1;

  constructor(
    private readonly file: string,
    private readonly given: string | undefined,
  ) {}

  /** With no chunk, ends the file. */
  decode(chunk?: Uint8Array): string {
    const { pending } = this;
    if (chunk) pending.append(chunk);
    if (chunk && !this.isStarted && pending.length < START_BYTES) return "";
    const bytes = pending.subarray();
    if (!this.isStarted) this.start(bytes.subarray(0, START_BYTES));
    // The last character may go on in the next chunk.
    const held = [3, 2, 1].findLast((back) => chunk && bytes[bytes.length - back] >= 0xc0) ?? 0;
    const whole = bytes.subarray(0, bytes.length - held);
    pending.consume(whole.length);
    let text = this.decoder?.decode(whole, { stream: true }) ?? this.decodeLines(whole);
    const cutCharacter = (!chunk && this.decoder?.decode()) || "";
    if (text === "") return cutCharacter;
    if (this.endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.endedInReturn = text.endsWith("\r");
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
    if (this.given) this.checkValid(text);
    return text + cutCharacter;
  }

  private start(bytes: Uint8Array): void {
    this.isStarted = true;
    refuseOtherFormats(this.file, isomorphicDecode(bytes));
    const mark = getBOMEncoding(bytes);
    if (mark === "utf-8" && this.given === undefined) return;
    const named = encodingNamed(mark ?? this.given);
    const encoding = named ?? detectUtf16(bytes);
    if (!encoding) return;
    // One stray zero passes for UTF-16, but the result then has few Latin letters.
    const text = decode(bytes, encoding);
    const isGarbled = !named && 2 * text.replace(/[\u0100-\uffff]/g, "").length <= text.length;
    if (isGarbled || text.includes("\0")) throw binaryFile(this.file);
    this.encoding = encoding;
    this.decoder = new TextDecoder(encoding);
  }

  /** Each line is judged alone, as a log that several programs append to may mix encodings. */
  private decodeLines(bytes: Uint8Array): string {
    // Valid UTF-8 is the usual case, and needs no look at each line.
    const text = decode(bytes, "UTF-8");
    if (!text.includes(INVALID)) return text;
    return isomorphicDecode(bytes).replace(/[\x80-\xff][^\n]*/g, (rest) => {
      const encoding = detectInLine(rest);
      if (encoding !== "UTF-8") this.encoding = encoding;
      return decode(isomorphicEncode(rest), encoding);
    });
  }

  private checkValid(text: string): void {
    const [valid] = text.split(INVALID, 1);
    this.line += valid.split("\n").length - 1;
    if (valid === text) return;
    const remedy = `Correct ${theOption("encoding")}, or leave it out.`;
    const place = { file: this.file, line: this.line };
    throw new FleetlensError(`This line is not valid ${this.encoding}. ${remedy}`, place);
  }
}
