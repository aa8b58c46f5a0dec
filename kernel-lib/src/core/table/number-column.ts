import { sum } from "d3-array";
import { quote } from "../error";
import { detached, doubled, FIRST_CAPACITY } from "./growing";
import { Shape, type NumberReading } from "./numbers";
import type { PlainLines } from "./plain-lines";
import { Quantities, type CellUnits } from "./quantities";
import { BAD, type Fault, type Row } from "./table";

export type DecimalMark = "." | ",";

export interface Example {
  readonly row: number;
  readonly text: string;
}

/** What nvidia-smi prints for a device that fails, and Slurm for a limit that is no time. */
const NO_READING =
  /^(?:\[?(?:unknown error|gpu is lost|gpu requires reset)\]?|err!|invalid|unlimited|partition_limit)$/i;

/** Collects numbers, and what each says about the decimal mark, which is settled at the end. */
export class NumberColumnBuilder {
  private values = new Float64Array(FIRST_CAPACITY);
  private shapes = new Uint8Array(FIRST_CAPACITY);
  private length = 0;
  private readonly reading: NumberReading = { value: NaN, shape: Shape.Missing };
  private readonly counts = new Uint32Array(Object.keys(Shape).length);
  private readonly examples = new Map<number, Example>();
  private infinite?: Example;
  /** The cells with a unit, which count as text until `adoptQuantities`. */
  quantities?: Quantities;
  /** The first text that is neither a quantity nor a tool's word for a failed reading. */
  otherText?: Example;
  private readonly quantityExamples = new Map<number, Example>();
  private readonly noReadings: number[] = [];
  firstNoReading?: Example;

  add(row: Row, column: number): void {
    row.readNumber(column, this.reading);
    const { value, shape } = this.reading;
    if (this.counts[shape]++ === 0) this.examples.set(shape, this.exampleOf(row, column));
    if (shape === Shape.Text) this.addText(row, column);
    if (Math.abs(value) === Infinity) this.infinite ??= this.exampleOf(row, column);
    if (this.length === this.values.length) {
      this.values = doubled(this.values);
      this.shapes = doubled(this.shapes);
    }
    this.values[this.length] = value;
    this.shapes[this.length++] = shape;
  }

  addLines(lines: PlainLines, column: number): void {
    const { counts, length } = this;
    const values = (this.values = lines.withRoom(this.values, length));
    const shapes = (this.shapes = lines.withRoom(this.shapes, length));
    const plain = lines.numbersOf(column);
    values.set(plain.values.subarray(0, lines.count), length);
    shapes.set(plain.shapes.subarray(0, lines.count), length);
    for (let line = 0, { count } = lines; line < count; line++) {
      const shape = shapes[length + line];
      if (shape !== Shape.Text && counts[shape] > 0) counts[shape]++;
      else this.addUnusual(lines, line, column, length + line);
    }
    this.length = length + lines.count;
  }

  /** A long number, or the first cell of its shape, which `add` keeps as an example. */
  private addUnusual(lines: PlainLines, line: number, column: number, row: number): void {
    const { reading, counts } = this;
    const isNumber = lines.ascii.readNumber(
      lines.start(line, column),
      lines.end(line, column),
      reading,
    );
    this.length = row;
    if (!isNumber || counts[reading.shape] === 0) return this.add(lines.rowAt(line), column);
    counts[reading.shape]++;
    this.values[row] = reading.value;
    this.shapes[row] = reading.shape;
  }

  private addText(row: Row, column: number): void {
    const text = row.text(column);
    const shape = (this.quantities ??= new Quantities()).add(text, this.length);
    if (shape !== Shape.Text) {
      if (this.quantityExamples.has(shape)) return;
      this.quantityExamples.set(shape, this.exampleOf(row, column));
    } else if (NO_READING.test(text)) {
      this.noReadings.push(this.length);
      this.firstNoReading ??= this.exampleOf(row, column);
    } else this.otherText ??= this.exampleOf(row, column);
  }

  /** Whether at least half of the filled cells are numbers, if those with a unit are. */
  get isMostlyQuantities(): boolean {
    const found = this.quantities?.length ?? 0;
    const texts = this.counts[Shape.Text] - found - this.noReadings.length;
    return this.numberCount + found >= Math.max(texts, 1);
  }

  /** Takes the cells with a unit for numbers, and failed readings for missing values. */
  adoptQuantities(): CellUnits | undefined {
    const { quantities, counts, examples } = this;
    const put = (row: number, value: number, shape: number): void => {
      this.values[row] = value;
      this.shapes[row] = shape;
      counts[shape]++;
      counts[Shape.Text]--;
    };
    for (const row of this.noReadings) put(row, NaN, Shape.Missing);
    if (this.otherText) examples.set(Shape.Text, this.otherText);
    else examples.delete(Shape.Text);
    if (!quantities?.length) return undefined;
    const codes = new Uint8Array(this.length);
    for (let at = 0; at < quantities.length; at++) {
      put(quantities.rows[at], quantities.values[at], quantities.shapes[at]);
      codes[quantities.rows[at]] = quantities.codes[at];
    }
    for (const [shape, example] of this.quantityExamples) {
      if (example.row < (examples.get(shape)?.row ?? Infinity)) examples.set(shape, example);
    }
    return { codes, notations: quantities.notations };
  }

  count(shape: number): number {
    return this.counts[shape];
  }

  /** The first cell of this shape. */
  example(shape: number): Example | undefined {
    return this.examples.get(shape);
  }

  get numberCount(): number {
    return this.length - this.counts[Shape.Missing] - this.counts[Shape.Text];
  }

  /** A cell that this mark would make a thousand times larger, against most of the evidence. */
  outvoted(mark: DecimalMark): Example | undefined {
    const telling = mark === "." ? Shape.Point : Shape.Comma;
    const grouped = mark === "." ? Shape.MaybeComma : Shape.MaybePoint;
    return this.count(grouped) > this.count(telling) ? this.example(grouped) : undefined;
  }

  /** The values, with BAD for each cell that is no number with this mark, and the first such. */
  finish(mark: DecimalMark): { values: Float64Array; fault?: Fault } {
    const values = this.values.subarray(0, this.length);
    const foreign = mark === "." ? Shape.Comma : Shape.Point;
    const thousands = mark === "." ? Shape.MaybeComma : Shape.MaybePoint;
    const faults = [
      faultAt(this.example(Shape.Text), "is not a number"),
      faultAt(this.example(foreign), `is not a number with this column's decimal mark, "${mark}"`),
      faultAt(this.infinite, "is not a finite number"),
    ].flat();
    if (faults.length === 0 && this.counts[thousands] === 0) return { values };
    for (let row = 0; row < values.length; row++) {
      const shape = this.shapes[row];
      if (shape === thousands) values[row] = Math.round(values[row] * 1000);
      else if (shape === Shape.Text || shape === foreign || values[row] === -Infinity) {
        values[row] = BAD;
      }
    }
    return { values, fault: faults.sort((a, b) => a.row - b.row).at(0) };
  }

  private exampleOf(row: Row, column: number): Example {
    return { row: this.length, text: detached(row.text(column)) };
  }
}

function faultAt(example: Example | undefined, cause: string): Fault[] {
  return example ? [{ row: example.row, cause: `${quote(example.text)} ${cause}.` }] : [];
}

/** The mark that most of the telling cells of these columns have, if there are any. */
export function usualMark(columns: readonly NumberColumnBuilder[]): DecimalMark | undefined {
  const total = (shape: number): number => sum(columns, (column) => column.count(shape));
  const [points, commas] = [total(Shape.Point), total(Shape.Comma)];
  if (points + commas === 0) return undefined;
  return commas > points ? "," : ".";
}
