import { atPlace, FleetlensError, quote, type Place } from "../error";
import { theOption } from "../options";
import { NumberColumnBuilder, usualMark, type DecimalMark, type Example } from "./number-column";
import { Shape } from "./numbers";
import type { TableOptions } from "./options";
import type { Column, ColumnKind, Fault } from "./table";
import { TextColumnBuilder } from "./text-column";
import { TimeColumnBuilder } from "./time-column";

export type ColumnBuilder = NumberColumnBuilder | TextColumnBuilder | TimeColumnBuilder;

interface TableContext {
  readonly name: string;
  readonly header: readonly string[];
  readonly kinds: readonly ColumnKind[];
  readonly options: TableOptions;
  /** Only their first rows were read. */
  readonly unwanted?: readonly number[];
  readonly suggestsDecimalComma?: boolean;
  /** That of columns which were finished before. */
  readonly decimalMark?: DecimalMark;
  readonly placeOf: (row: number) => Place;
  readonly warnings: string[];
}

interface ColumnContext extends TableContext {
  readonly kind: ColumnKind;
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
  const numeric = builders.filter((builder) => builder instanceof NumberColumnBuilder);
  const tableMark = table.decimalMark ?? usualMark(numeric.filter(isMostlyNumbers));
  const finished = builders.map((builder, index): Finished => {
    const column = table.header[index];
    const context: ColumnContext = {
      ...table,
      tableMark,
      kind: table.kinds[index],
      placeOf: (row) => ({ ...table.placeOf(row), column }),
      warn: (message) => table.warnings.push(atPlace({ file: table.name, column }, message)),
    };
    if (builder instanceof TextColumnBuilder) return finishText(builder, context);
    if (builder instanceof TimeColumnBuilder) return finishTimes(builder, context);
    if (builder && table.unwanted?.includes(index)) return finishUnwanted(builder, context);
    return builder ? finishNumbers(builder, context) : { column: { kind: "skip" } };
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
  const { values, format, fault, ambiguity, warning } = builder.finish(context.options);
  if (ambiguity) throw new FleetlensError(ambiguity.cause, context.placeOf(ambiguity.row));
  if (warning !== undefined) context.warn(warning);
  return { column: { kind: "time", values, format }, fault };
}

/** Such as `12.5 W`, `95%` or `$3`. */
const DECORATED_NUMBER = /^[^\w\s]{0,2}\d[\d.,]*(?:e[+-]?\d+)? ?[^\d\s.,:-]{0,8}$/i;

function finishNumbers(builder: NumberColumnBuilder, context: ColumnContext): Finished {
  const example = builder.example(Shape.Text);
  if (example && context.kind === "number?" && !isMostlyNumbers(builder)) {
    const { text, row } = example;
    if (builder.numberCount > 0 || DECORATED_NUMBER.test(text.slice(0, 60))) {
      context.warn(`Not read as numbers, since most of its cells are text such as ${quote(text)}.`);
    }
    return { column: { kind: "skip", example: { text, place: context.placeOf(row) } } };
  }
  const { values, fault } = builder.finish(decimalMarkOf(builder, context));
  return { column: { kind: "number", values }, fault };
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
