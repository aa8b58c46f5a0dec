import { atPlace, FleetlensError } from "../error";
import { remedyForBad } from "./bad-rows";
import { finishColumns, isMostlyNumbers } from "./finish-columns";
import { NumberColumnBuilder, usualMark, type DecimalMark } from "./number-column";
import { readNumber, Shape, type NumberReading } from "./numbers";
import type { TableOptions } from "./options";
import { BAD, type Column, type Row, type Table, type TextColumn, type ValueColumn } from "./table";

/** The number that a label also is. NaN if it is none, as `2.18.3` is not. */
function numberIn(text: string): number {
  const reading: NumberReading = { value: NaN, shape: Shape.Missing };
  readNumber(text, 0, text.length, reading);
  return reading.shape === Shape.Text || /\..*\./.test(text) ? NaN : reading.value;
}

/** Whether at least half of a column's distinct texts are numbers. */
export function holdsNumbers({ texts }: Pick<TextColumn, "texts">): boolean {
  const filled = texts.filter((text) => text !== "");
  const numbers = filled.filter((text) => !Number.isNaN(numberIn(text)));
  return numbers.length > 0 && 2 * numbers.length >= filled.length;
}

type Labels = Pick<TextColumn, "codes" | "texts">;

/** Whether a column with an ordinary name and these cells would be read as numbers. */
export function readsAsNumbers(labels: Labels): boolean {
  const builder = numbersOf(labels);
  if (builder.quantities?.hasClearUnit) return builder.isMostlyQuantities;
  return builder.numberCount > 0 && isMostlyNumbers(builder);
}

/** The mark that settles labels such as `1,585`. Undefined if there is no such label, or no mark. */
export function markNeeded(
  texts: readonly string[],
  given: DecimalMark | undefined,
  ofTable: DecimalMark | undefined,
): DecimalMark | undefined {
  const builder = numbersOf({ texts, codes: Uint32Array.from(texts.keys()) });
  if (builder.count(Shape.MaybeComma) + builder.count(Shape.MaybePoint) === 0) return undefined;
  return given ?? usualMark([builder]) ?? ofTable;
}

/** Labels read as a column of numbers is, with NaN for those that are none. */
export function labelsAsNumbers(
  labels: Labels & { readonly name: string; readonly decimalMark?: DecimalMark },
): Float64Array {
  const { name, decimalMark } = labels;
  const { columns } = finishColumns([numbersOf(labels)], {
    name,
    header: [name],
    kinds: ["number"],
    plainNumbers: true,
    options: { decimalMark },
    placeOf: () => ({}),
    warnings: [],
  });
  return withoutBad((columns[0] as ValueColumn).values);
}

function withoutBad(values: Float64Array): Float64Array {
  return values.map((value) => (value === BAD ? NaN : value));
}

/** The table with some columns of labels read again, as columns that may have numbers are. */
export function withNumbersIn(
  table: Table,
  labels: readonly number[],
  options: TableOptions,
  warnings: string[],
): Table {
  const builders = table.columns.map((column, at) =>
    labels.includes(at) && column.kind === "text" ? numbersOf(column) : undefined,
  );
  const kinds = builders.map(() => "number?" as const);
  const { columns, faults } = finishColumns(builders, { ...table, kinds, options, warnings });
  for (const { row, column, cause } of faults) {
    const place = { ...table.placeOf(row), column };
    const { values } = columns[table.header.indexOf(column)] as ValueColumn;
    const bad = values.filter((value) => value === BAD).length;
    const remedy = remedyForBad("cells", bad, values.length - bad);
    if (!options.skipBadRows) throw new FleetlensError(`${cause} ${remedy}`, place);
    warnings.push(`Left out bad cells, such as ${atPlace(place, cause)}`);
  }
  const sound = (column: Column): Column =>
    column.kind === "number" ? { ...column, values: withoutBad(column.values) } : column;
  return {
    ...table,
    columns: table.columns.map((own, at) => (builders[at] ? sound(columns[at]) : own)),
  };
}

function numbersOf({ codes, texts }: Labels): NumberColumnBuilder {
  const builder = new NumberColumnBuilder();
  let text = "";
  const row: Row = {
    text: () => text,
    readNumber: (_, into) => readNumber(text, 0, text.length, into),
  };
  for (const code of codes) {
    text = texts[code];
    builder.add(row, 0);
  }
  return builder;
}
