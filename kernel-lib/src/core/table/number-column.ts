import { sum } from "d3-array";
import { quote } from "../error";
import { detached, doubled, FIRST_CAPACITY } from "./growing";
import { Shape, type NumberReading } from "./numbers";
import type { PlainLines } from "./plain-lines";
import { BAD, type Fault, type Row } from "./table";

export type DecimalMark = "." | ",";

export interface Example {
  readonly row: number;
  readonly text: string;
}

/** Collects numbers, and what each says about the decimal mark, which is settled at the end. */
export class NumberColumnBuilder {
  private values = new Float64Array(FIRST_CAPACITY);
  private shapes = new Uint8Array(FIRST_CAPACITY);
  private length = 0;
  private readonly reading: NumberReading = { value: NaN, shape: Shape.Missing };
  private readonly counts = new Uint32Array(Object.keys(Shape).length);
  private readonly examples = new Map<number, Example>();
  private infinite?: Example;

  add(row: Row, column: number): void {
    row.readNumber(column, this.reading);
    const { value, shape } = this.reading;
    if (this.counts[shape]++ === 0) this.examples.set(shape, this.exampleOf(row, column));
    if (Math.abs(value) === Infinity) this.infinite ??= this.exampleOf(row, column);
    if (this.length === this.values.length) {
      this.values = doubled(this.values);
      this.shapes = doubled(this.shapes);
    }
    this.values[this.length] = value;
    this.shapes[this.length++] = shape;
  }

  addLines(lines: PlainLines, column: number): void {
    const { ascii, count } = lines;
    const { reading, counts } = this;
    this.values = lines.withRoom(this.values, this.length);
    this.shapes = lines.withRoom(this.shapes, this.length);
    for (let line = 0; line < count; line++) {
      const start = lines.start(line, column);
      const end = lines.end(line, column);
      // The first cell of each shape is kept as an example, which `add` sees to.
      if (ascii.readNumber(start, end, reading) && counts[reading.shape] > 0) {
        counts[reading.shape]++;
        this.values[this.length] = reading.value;
        this.shapes[this.length++] = reading.shape;
      } else this.add(lines.rowAt(line), column);
    }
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
