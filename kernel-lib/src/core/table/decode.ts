import { FleetlensError } from "../error";

const BYTES_TO_TELL = 64;
const NEWLINE = 10;
/** Bytes 0x80 to 0x9f, which some releases of Node decode as Latin-1 when asked for 1252. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

const OTHER_FORMATS: readonly (readonly [start: string, format: string])[] = [
  ["PK\x03\x04", "a workbook or a zip archive"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook"],
  ["PAR1", "a Parquet file"],
  ["%PDF", "a PDF document"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\xfd7zXZ", "compressed with xz"],
  ["BZh9", "compressed with bzip2"],
  ["\x1f\x8b", "compressed twice"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

/** Decodes chunks of UTF-8, UTF-16 or Windows-1252, and makes every line break a "\n". */
export class ChunkDecoder {
  /** What the bytes so far have proved to be. */
  encoding = "UTF-8";
  private readonly utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  private decodeBytes?: (bytes: Uint8Array, isLast: boolean) => string;
  private held: Uint8Array = new Uint8Array(0);
  private endedInReturn = false;

  constructor(private readonly file: string) {}

  decode(chunk: Uint8Array, isLast: boolean): string {
    const bytes = this.held.length > 0 ? joined(this.held, chunk) : chunk;
    this.held = new Uint8Array(0);
    if (!this.decodeBytes && bytes.length < BYTES_TO_TELL && !isLast) {
      this.held = Uint8Array.from(bytes);
      return "";
    }
    this.decodeBytes ??= this.choose(bytes);
    let text = this.decodeBytes(bytes, isLast);
    if (text === "") return text;
    if (this.endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.endedInReturn = text.endsWith("\r");
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }

  private choose(bytes: Uint8Array): (bytes: Uint8Array, isLast: boolean) => string {
    const start = bytes.subarray(0, BYTES_TO_TELL);
    const signature = String.fromCharCode(...start);
    const format = OTHER_FORMATS.find(([magic]) => signature.startsWith(magic))?.[1];
    const encoding = utf16Of(start);
    if (format !== undefined || (encoding === undefined && start.includes(0))) {
      const cause = `This is ${format ?? "a binary file"}. Save it as CSV in UTF-8.`;
      throw new FleetlensError(cause, { file: this.file });
    }
    if (encoding === undefined) return (chunk, isLast) => this.decodeNarrow(chunk, isLast);
    this.encoding = encoding.toUpperCase();
    const decoder = new TextDecoder(encoding);
    return (chunk, isLast) => decoder.decode(chunk, { stream: !isLast });
  }

  private decodeNarrow(bytes: Uint8Array, isLast: boolean): string {
    // The last character may go on in the next chunk.
    const tail = bytes.subarray(-3);
    const lead = isLast ? -1 : tail.findLastIndex((byte) => byte >= 0xc0);
    const end = lead < 0 ? bytes.length : bytes.length - tail.length + lead;
    this.held = Uint8Array.from(bytes.subarray(end));
    const whole = bytes.subarray(0, end);
    return this.asUtf8(whole) ?? this.decodeByLine(whole);
  }

  /** A file that several programs appended to may have lines in either encoding. */
  private decodeByLine(bytes: Uint8Array): string {
    this.encoding = "Windows-1252";
    const lines: string[] = [];
    for (let start = 0; start < bytes.length;) {
      const line = bytes.subarray(start, bytes.indexOf(NEWLINE, start) + 1 || bytes.length);
      lines.push(this.asUtf8(line) ?? Array.from(line, fromWindows1252).join(""));
      start += line.length;
    }
    return lines.join("");
  }

  private asUtf8(bytes: Uint8Array): string | undefined {
    try {
      return this.utf8.decode(bytes);
    } catch {
      return undefined;
    }
  }
}

/** By the byte order mark, or by the zero byte beside each Latin letter. */
function utf16Of(start: Uint8Array): string | undefined {
  if (start[0] === 0xff && start[1] === 0xfe) return "utf-16le";
  if (start[0] === 0xfe && start[1] === 0xff) return "utf-16be";
  const [even, odd] = [0, 1].map(
    (parity) => start.filter((byte, index) => byte === 0 && index % 2 === parity).length,
  );
  if (even === 0 && odd > start.length / 4) return "utf-16le";
  return odd === 0 && even > start.length / 4 ? "utf-16be" : undefined;
}

export function fromWindows1252(byte: number): string {
  return byte >= 0x80 && byte < 0xa0 ? WINDOWS_1252[byte - 0x80] : String.fromCharCode(byte);
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}
