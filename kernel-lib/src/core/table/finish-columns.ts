import { atPlace, FleetlensError, quote, type Place } from "../error";
import { theOption } from "../options";
import { NumberColumnBuilder, usualMark, type DecimalMark, type Example } from "./number-column";
import { Shape } from "./numbers";
import { toOneUnit } from "./one-unit";
import type { TableOptions } from "./options";
import type { CellUnits } from "./quantities";
import type { Column, ColumnKind, Fault } from "./table";
import { TextColumnBuilder } from "./text-column";
import { looksChosen, mayBeMeasured, whyNoQuantities } from "./text-or-measure";
import { TimeColumnBuilder } from "./time-column";
import { splitUnit } from "./units";

export type ColumnBuilder = NumberColumnBuilder | TextColumnBuilder | TimeColumnBuilder;

interface TableContext {
  readonly name: string;
  readonly header: readonly string[];
  readonly kinds: readonly ColumnKind[];
  readonly options: TableOptions;
  /** Only their first rows were read. */
  readonly unwanted?: readonly number[];
  /** Whether nobody asked for a column. */
  readonly isSpare?: (column: string) => boolean;
  readonly suggestsDecimalComma?: boolean;
  readonly plainNumbers?: boolean;
  /** That of columns which were finished before. */
  readonly decimalMark?: DecimalMark;
  readonly placeOf: (row: number) => Place;
  readonly warnings: string[];
}

interface ColumnContext extends TableContext {
  readonly kind: ColumnKind;
  readonly column: string;
  readonly warn: (message: string) => void;
  /** The decimal mark of the table as a whole, for a column that does not show its own. */
  readonly tableMark?: DecimalMark;
}

interface Finished {
  readonly column: Column;
  readonly fault?: Fault;
}

/** Settles what only a whole column can tell, and finds each column's first bad cell. */
export function finishColumns(
  builders: readonly (ColumnBuilder | undefined)[],
  table: TableContext,
): { columns: Column[]; faults: (Fault & { column: string })[]; decimalMark?: DecimalMark } {
  const adopted = builders.map((builder, index) =>
    builder instanceof NumberColumnBuilder ? adoptQuantities(builder, index, table) : {},
  );
  const numeric = builders.filter((builder) => builder instanceof NumberColumnBuilder);
  const tableMark = table.decimalMark ?? usualMark(numeric.filter(isMostlyNumbers));
  const finished = builders.map((builder, index): Finished => {
    const column = table.header[index];
    const context: ColumnContext = {
      ...table,
      tableMark,
      column,
      kind: table.kinds[index],
      placeOf: (row) => ({ ...table.placeOf(row), column }),
      warn: (message) => table.warnings.push(atPlace({ file: table.name, column }, message)),
    };
    if (builder instanceof TextColumnBuilder) return finishText(builder, context);
    if (builder instanceof TimeColumnBuilder) return finishTimes(builder, context);
    if (builder && table.unwanted?.includes(index)) return finishUnwanted(builder, context);
    return builder ? finishNumbers(builder, adopted[index], context) : { column: { kind: "skip" } };
  });
  return {
    decimalMark: tableMark,
    columns: finished.map(({ column }) => column),
    faults: finished.flatMap(({ fault }, index) =>
      fault ? [{ ...fault, column: table.header[index] }] : [],
    ),
  };
}

function finishText(builder: TextColumnBuilder, { kind }: ColumnContext): Finished {
  const column = builder.finish();
  const badCode = kind === "name" ? column.texts.indexOf("") : -1;
  if (badCode < 0) return { column };
  const fault = { row: column.codes.indexOf(badCode), cause: "The cell is empty." };
  return { column: { ...column, badCode }, fault };
}

function finishTimes(builder: TimeColumnBuilder, context: ColumnContext): Finished {
  const { values, format, fault, ambiguity, warnings } = builder.finish(context.options);
  if (ambiguity) throw new FleetlensError(ambiguity.cause, context.placeOf(ambiguity.row));
  warnings.forEach(context.warn);
  return { column: { kind: "time", values, format }, fault };
}

/** What became of a column's cells with a unit. */
interface Adoption {
  readonly cellUnits?: CellUnits;
  /** What they are instead. */
  readonly refusal?: string;
  readonly noReading?: Example;
  /** Whether the column would be dropped without them. */
  readonly isMostlyText?: boolean;
}

function adoptQuantities(builder: NumberColumnBuilder, at: number, table: TableContext): Adoption {
  const { quantities, otherText, firstNoReading: noReading } = builder;
  const kind = table.kinds[at];
  if (!quantities || table.plainNumbers || kind === "count") return {};
  if (kind !== "number" && !builder.isMostlyQuantities) return {};
  const refusal =
    kind !== "number" && quantities.length > 0
      ? whyNoQuantities(table.header[at], quantities, otherText?.text)
      : undefined;
  if (refusal) return { refusal };
  const isMostlyText = !isMostlyNumbers(builder);
  return { cellUnits: builder.adoptQuantities(), noReading, isMostlyText };
}

function finishNumbers(
  builder: NumberColumnBuilder,
  { cellUnits, refusal, noReading, isMostlyText }: Adoption,
  context: ColumnContext,
): Finished {
  const drop = ({ text, row }: Example, reason: string, matters: boolean): Finished => {
    if (matters) context.warn(`Not read as numbers, since ${reason}.`);
    return { column: { kind: "skip", example: { text, place: context.placeOf(row) }, reason } };
  };
  const isOptional = context.kind !== "number" && context.kind !== "count";
  const example = builder.example(Shape.Text);
  if (example && isOptional && !isMostlyNumbers(builder)) {
    const hasSome = builder.numberCount > 0 || (!refusal && builder.quantities?.hasClearUnit);
    const matters = hasSome === true || mayBeMeasured(context.column, example.text);
    const reason = `most of its cells are ${refusal ?? "text"} such as ${quote(example.text)}`;
    return drop(example, reason, matters);
  }
  // Slurm's words for no limit are not news.
  if (noReading && !/limit/i.test(noReading.text)) {
    const message = `${quote(noReading.text)} tells of a failed reading. Such cells are missing values.`;
    context.warnings.push(atPlace(context.placeOf(noReading.row), message));
  }
  const { values, fault } = builder.finish(decimalMarkOf(builder, context));
  if (!cellUnits) return { column: { kind: "number", values }, fault };
  if (!isOptional) return { column: { kind: "number", values, cellUnits }, fault };

  const rows = { [Symbol.iterator]: () => values.keys() };
  const {
    unit,
    fault: misfit,
    isAmbiguous,
    doubt,
  } = toOneUnit(values, cellUnits, rows, splitUnit(context.column));
  if (misfit && isAmbiguous && isMostlyText) {
    const text = cellUnits.notations[cellUnits.codes[misfit.row]].example;
    return drop({ text, row: misfit.row }, misfit.cause.slice(0, -1), true);
  }
  // A setting such as `1h`, `6h` or `daily` must not stop the load of what was measured.
  const word = builder.otherText;
  if (word && isMostlyText && !context.options.skipBadRows && looksChosen([values])) {
    return drop(
      word,
      `it holds a few values again and again, and ${quote(word.text)} is no number`,
      true,
    );
  }
  if (word && isMostlyText && !context.options.skipBadRows && context.isSpare?.(context.column)) {
    const reason = `${quote(word.text)} is not a number`;
    const remedy = `To read the column, correct it, or leave out such rows with ${theOption("skipBadRows")}.`;
    const message = `This column is not read, since ${reason}. ${remedy}`;
    context.warnings.push(atPlace(context.placeOf(word.row), message));
    return drop(word, reason, false);
  }
  if (doubt) context.warnings.push(atPlace(context.placeOf(doubt.row), doubt.cause));
  const first = misfit && misfit.row < (fault?.row ?? Infinity) ? misfit : fault;
  return { column: { kind: "number", values, unit }, fault: first };
}

function finishUnwanted(builder: NumberColumnBuilder, { placeOf }: ColumnContext): Finished {
  const example = isMostlyNumbers(builder) ? undefined : builder.example(Shape.Text);
  if (!example) return { column: { kind: "skip" } };
  return { column: { kind: "skip", example: { text: example.text, place: placeOf(example.row) } } };
}

export function isMostlyNumbers(builder: NumberColumnBuilder): boolean {
  return builder.numberCount >= builder.count(Shape.Text);
}

function decimalMarkOf(builder: NumberColumnBuilder, context: ColumnContext): DecimalMark {
  if (context.options.decimalMark) return context.options.decimalMark;
  const own = usualMark([builder]);
  const mark = own ?? context.tableMark;
  const isCount = context.kind === "count";
  const point = mark ? undefined : builder.example(Shape.MaybePoint);
  let doubt: Example | undefined;
  // One stray `2,5` among many `2.345` must not turn those into thousands.
  if (own) doubt = builder.outvoted(own);
  if (!mark) doubt = builder.example(Shape.MaybeComma);
  if (context.suggestsDecimalComma && (isCount || builder.count(Shape.Neutral) > 0))
    doubt ??= point;
  if (!doubt && point && (isCount || context.suggestsDecimalComma)) {
    context.warn(
      `The point in ${quote(point.text)} is read as a decimal mark. If it sets off thousands, ` +
        `set ${theOption("decimalMark")} to ",".`,
    );
  }
  if (!doubt) return mark ?? ".";
  throw new FleetlensError(
    `${quote(doubt.text)} may have a decimal mark or a thousands mark, and the other numbers ` +
      `do not settle it. Set ${theOption("decimalMark")} to "." or ",".`,
    context.placeOf(doubt.row),
  );
}
