/** Where the parts of `0x004c 012 : (Channel Adapter …)` start. */
const [LID_AT, PORT_AT, TAIL_AT] = [2, 7, 10];
const LONGEST_LINE = 160;

/** The value of each byte that is a digit. Any other makes the number negative. */
const digitValues = (radix: number): Int32Array =>
  Int32Array.from({ length: 256 }, (_, byte) => {
    const value = parseInt(String.fromCharCode(byte), radix);
    return Number.isNaN(value) ? -(1 << 17) : value;
  });
const [HEX, DECIMAL] = [16, 10].map(digitValues);

/**
 * The last line that was parsed for each LID. Every switch's table repeats the same lines with
 * another port, so all but a thousandth of a large dump is only compared, four bytes at a time.
 */
export class LineMemory {
  /** Of the line that was last recalled. */
  lid = 0;
  port = 0;
  length = 0;

  private readonly lengths: Uint8Array;
  private readonly bytes: Uint8Array;
  private readonly kept: DataView;

  constructor(lidCount: number) {
    this.lengths = new Uint8Array(lidCount);
    this.bytes = new Uint8Array(lidCount * LONGEST_LINE);
    this.kept = new DataView(this.bytes.buffer);
  }

  /** With no line, forgets the LID. */
  keep(lid: number, line?: Uint8Array): void {
    const fits = line && line.length > TAIL_AT && line.length <= LONGEST_LINE;
    this.lengths[lid] = fits ? line.length : 0;
    if (fits) this.bytes.set(line, lid * LONGEST_LINE);
  }

  /** Whether the line that starts at `at` is a kept one, but for its port. */
  recalls(text: DataView, at: number): boolean {
    const { kept, lengths } = this;
    if (at + TAIL_AT > text.byteLength) return false;
    let [lid, port] = [0, 0];
    for (let digit = 0; digit < 4; digit++)
      lid = 16 * lid + HEX[text.getUint8(at + LID_AT + digit)];
    for (let digit = 0; digit < 3; digit++) {
      port = 10 * port + DECIMAL[text.getUint8(at + PORT_AT + digit)];
    }
    if (port < 0 || lid < 0 || lid >= lengths.length) return false;
    const length = lengths[lid];
    const start = lid * LONGEST_LINE;
    if (length === 0 || at + length > text.byteLength) return false;
    if (text.getUint16(at) !== kept.getUint16(start)) return false;
    let offset = TAIL_AT;
    for (; offset + 4 <= length; offset += 4) {
      if (text.getInt32(at + offset, true) !== kept.getInt32(start + offset, true)) return false;
    }
    for (; offset < length; offset++) {
      if (text.getUint8(at + offset) !== kept.getUint8(start + offset)) return false;
    }
    this.lid = lid;
    this.port = port;
    this.length = length;
    return true;
  }
}
