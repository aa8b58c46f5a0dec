import { FIRST_CAPACITY, withRoom } from "./growing";
import type { PlainLines } from "./plain-lines";

const MULTIPLIER = 0x9e3779b1 | 0;
/** Where in an entry its parts are. */
const [HASH, CODE, LENGTH, WORDS] = [0, 1, 2, 3];

/** A hash table from a cell's bytes to its code, so that a name is made into a string only once. */
export class CellCodes {
  /** The places of the entries, with 0 for none. Collisions go to the next free slot. */
  private slots = new Int32Array(FIRST_CAPACITY);
  private entries = new Int32Array(FIRST_CAPACITY);
  private used = 1;
  private count = 0;

  /** Writes the code of each line's cell. `codeOf` gives that of a cell which is new. */
  fill(
    lines: PlainLines,
    column: number,
    into: Uint32Array,
    codeOf: (text: string) => number,
  ): void {
    let entry = 0;
    for (let line = 0; line < lines.count; line++) {
      const start = lines.start(line, column);
      const length = lines.end(line, column) - start;
      if (entry === 0 || !this.holds(entry, lines, start, length)) {
        const hash = hashOf(lines, start, length);
        entry =
          this.find(hash, lines, start, length) ||
          this.add(hash, codeOf(lines.rowAt(line).text(column)), lines, start, length);
      }
      into[line] = this.entries[entry + CODE];
    }
  }

  private holds(entry: number, lines: PlainLines, start: number, length: number): boolean {
    const { entries } = this;
    if (entries[entry + LENGTH] !== length) return false;
    for (let at = 0; at < length; at += 4) {
      if (entries[entry + WORDS + (at >> 2)] !== lines.wordAt(start + at, length - at))
        return false;
    }
    return true;
  }

  private find(hash: number, lines: PlainLines, start: number, length: number): number {
    const { slots } = this;
    const last = slots.length - 1;
    let slot = hash & last;
    while (slots[slot] !== 0 && !this.holds(slots[slot], lines, start, length))
      slot = (slot + 1) & last;
    return slots[slot];
  }

  private add(
    hash: number,
    code: number,
    lines: PlainLines,
    start: number,
    length: number,
  ): number {
    const entry = this.used;
    this.used += WORDS + Math.ceil(length / 4);
    const entries = (this.entries = withRoom(this.entries, this.used));
    entries[entry + HASH] = hash;
    entries[entry + CODE] = code;
    entries[entry + LENGTH] = length;
    for (let at = 0; at < length; at += 4) {
      entries[entry + WORDS + (at >> 2)] = lines.wordAt(start + at, length - at);
    }
    if (3 * ++this.count > this.slots.length) {
      const earlier = this.slots;
      this.slots = new Int32Array(2 * earlier.length);
      for (const one of earlier) if (one !== 0) this.place(one);
    }
    this.place(entry);
    return entry;
  }

  private place(entry: number): void {
    const { slots } = this;
    const last = slots.length - 1;
    let slot = this.entries[entry + HASH] & last;
    while (slots[slot] !== 0) slot = (slot + 1) & last;
    slots[slot] = entry;
  }
}

function hashOf(lines: PlainLines, start: number, length: number): number {
  let hash = length;
  for (let at = 0; at < length; at += 4) {
    hash = Math.imul(hash ^ lines.wordAt(start + at, length - at), MULTIPLIER);
    hash ^= hash >>> 16;
  }
  hash = Math.imul(hash, MULTIPLIER);
  return hash ^ (hash >>> 16);
}
