import { parseDuration } from "../time/duration";
import { detached, doubled, FIRST_CAPACITY } from "./growing";
import { readNumber, Shape, type NumberReading } from "./numbers";
import { isUnitWord } from "./units";

/** One way in which the cells of a column give a unit. */
export interface Notation {
  /** A "clock" is `1-02:03:04` or `02:03.5`, and a "pair" is `02:03`, held as minutes and seconds. */
  readonly form: "plain" | "spaced" | "joined" | "clock" | "pair";
  readonly unit: string;
  /** The first cell that is written so. */
  readonly example: string;
}

/** Each row's notation, as an index. 0 is a plain number. */
export interface CellUnits {
  readonly codes: Uint8Array;
  readonly notations: readonly Notation[];
}

const MOST_NOTATIONS = 256;
const LONGEST_QUANTITY = 60;
const MAY_START = /^(?:[-+−]?[.,]?\d|-?P[T\d])/;
const NUMBER_AND_UNIT =
  /^([-+−]?[\d.,]+(?:[ '’\u00a0\u202f]\d{3}[\d.,]*)*(?:e[+-]?\d+)?)(\s*)([^\d\s.,:-]\D*)$/i;

/**
 * The cells of a column that are no plain numbers, but durations or numbers with a unit. They are
 * kept aside, since only the whole column tells `61C` from the name `1C`.
 */
export class Quantities {
  length = 0;
  rows: Uint32Array = new Uint32Array(FIRST_CAPACITY);
  values: Float64Array = new Float64Array(FIRST_CAPACITY);
  shapes: Uint8Array = new Uint8Array(FIRST_CAPACITY);
  codes: Uint8Array = new Uint8Array(FIRST_CAPACITY);
  readonly notations: Notation[] = [{ form: "plain", unit: "", example: "" }];
  /** Whether some cell has more than a whole number and one letter, as a name seldom does. */
  hasClearUnit = false;
  /** Whether every cell could be a PCI address such as `18:00.0`. */
  mayBeAddresses = true;
  private readonly known = new Map<string, number>();
  private readonly reading: NumberReading = { value: NaN, shape: Shape.Missing };

  /** Keeps the cell and gives the shape of its number, or else `Shape.Text`. */
  add(text: string, row: number): number {
    const code = text.length <= LONGEST_QUANTITY && MAY_START.test(text) ? this.read(text) : 0;
    if (code === 0) return Shape.Text;
    if (this.length === this.rows.length) {
      this.rows = doubled(this.rows);
      this.values = doubled(this.values);
      this.shapes = doubled(this.shapes);
      this.codes = doubled(this.codes);
    }
    this.hasClearUnit ||= !/^\d+[a-z]$/i.test(text);
    this.mayBeAddresses &&= /^\d\d:[01]\d\.[0-7]$/.test(text);
    this.rows[this.length] = row;
    this.values[this.length] = this.reading.value;
    this.shapes[this.length] = this.reading.shape;
    this.codes[this.length++] = code;
    return this.reading.shape;
  }

  private read(text: string): number {
    const { reading } = this;
    const match = NUMBER_AND_UNIT.exec(text);
    if (match) {
      const [, number, space, unit] = match;
      readNumber(number, 0, number.length, reading);
      const isNumber = reading.shape !== Shape.Text && Number.isFinite(reading.value);
      return isNumber ? this.codeOf(space ? "spaced" : "joined", unit, text) : 0;
    }
    reading.shape = Shape.Neutral;
    reading.value = parseDuration(text, "minutes");
    if (Number.isNaN(reading.value)) return 0;
    if (/^\d+:\d\d$/.test(text)) return this.codeOf("pair", "s", text);
    return this.codeOf(/^(?:\d+-\d+:\d+:)?[\d:.,]+$/.test(text) ? "clock" : "spaced", "s", text);
  }

  private codeOf(form: Notation["form"], unit: string, text: string): number {
    const key = `${form} ${unit}`;
    let code = this.known.get(key);
    if (code !== undefined) return code;
    if (this.notations.length === MOST_NOTATIONS) return 0;
    const isUnit = isUnitWord(unit);
    code = isUnit
      ? this.notations.push({ form, unit: detached(unit), example: detached(text) }) - 1
      : 0;
    // A column of free text would fill the map.
    if (isUnit || this.known.size < 4 * MOST_NOTATIONS) this.known.set(detached(key), code);
    return code;
  }
}

/** Whether a cell is a duration, or a number with a known unit. */
export function isQuantity(text: string): boolean {
  if (text.length > LONGEST_QUANTITY || !MAY_START.test(text)) return false;
  const unit = NUMBER_AND_UNIT.exec(text)?.[3];
  return unit === undefined ? !Number.isNaN(parseDuration(text, "minutes")) : isUnitWord(unit);
}
