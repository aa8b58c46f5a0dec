import { FIRST_CAPACITY, withRoom } from "./growing";
import { wordAt, type PlainLines } from "./plain-lines";

const MULTIPLIER = 0x9e3779b1 | 0;
/** Where in an entry its parts are. It has at least two words of the cell. */
const [HASH, CODE, LENGTH, WORDS] = [0, 1, 2, 3];
const SHORT_CELL = 8;

/** A hash table from a cell's bytes to its code, so that a name is made into a string only once. */
export class CellCodes {
  /** The places of the entries, with 0 for none. Collisions go to the next free slot. */
  private slots = new Int32Array(FIRST_CAPACITY);
  private entries = new Int32Array(FIRST_CAPACITY);
  private used = 1;
  private count = 0;

  /** `codeOf` gives the code of a cell that is new. */
  constructor(private readonly codeOf: (text: string) => number) {}

  /** Writes the code of each line's cell. */
  fill(lines: PlainLines, column: number, into: Uint32Array): void {
    const { ends, width, view, count } = lines;
    let { slots, entries } = this;
    for (let line = 0, cell = column; line < count; line++, cell += width) {
      const start = ends[cell] + 1;
      const length = ends[cell + 1] - start;
      const low = wordAt(view, start, length);
      const high = length > 4 ? wordAt(view, start + 4, length - 4) : 0;
      let hash = mix(mix(length, low), high);
      for (let at = SHORT_CELL; at < length; at += 4)
        hash = mix(hash, wordAt(view, start + at, length - at));
      hash = mix(hash, 0);

      let slot = hash & (slots.length - 1);
      let entry = slots[slot];
      while (
        entry !== 0 &&
        !(
          entries[entry + WORDS] === low &&
          entries[entry + WORDS + 1] === high &&
          entries[entry + LENGTH] === length &&
          (length <= SHORT_CELL || this.holds(entry, view, start))
        )
      ) {
        slot = (slot + 1) & (slots.length - 1);
        entry = slots[slot];
      }
      if (entry === 0) {
        entry = this.add(hash, this.codeOf(lines.rowAt(line).text(column)), view, start, length);
        ({ slots, entries } = this);
      }
      into[line] = entries[entry + CODE];
    }
  }

  /** Whether the rest of a long cell is that of an entry. */
  private holds(entry: number, view: DataView, start: number): boolean {
    const { entries } = this;
    const length = entries[entry + LENGTH];
    for (let at = SHORT_CELL; at < length; at += 4) {
      if (entries[entry + WORDS + (at >> 2)] !== wordAt(view, start + at, length - at))
        return false;
    }
    return true;
  }

  private add(hash: number, code: number, view: DataView, start: number, length: number): number {
    const entry = this.used;
    this.used += WORDS + Math.ceil(Math.max(length, SHORT_CELL) / 4);
    const entries = (this.entries = withRoom(this.entries, this.used));
    entries[entry + HASH] = hash;
    entries[entry + CODE] = code;
    entries[entry + LENGTH] = length;
    for (let at = 0; at < length; at += 4) {
      entries[entry + WORDS + (at >> 2)] = wordAt(view, start + at, length - at);
    }
    if (3 * ++this.count > this.slots.length) this.spread();
    this.place(entry);
    return entry;
  }

  private spread(): void {
    const earlier = this.slots;
    this.slots = new Int32Array(4 * earlier.length);
    for (let slot = 0; slot < earlier.length; slot++)
      if (earlier[slot] !== 0) this.place(earlier[slot]);
  }

  private place(entry: number): void {
    const { slots } = this;
    let slot = this.entries[entry + HASH] & (slots.length - 1);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = entry;
  }
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, MULTIPLIER);
  return product ^ (product >>> 16);
}
