// Anything tabular as columns that are read on demand, so that a million rows are never copied.
import { isRecord } from "../../core/options";
import { isDanfo, looksLikeHistory, looksLikeResult, type DanfoData } from "../../core/tabular";
import { scoresOf, type Result } from "../../fleet/detect/detect";
import { RESULT_COLUMNS, rowReader, type ResultRow } from "../../fleet/detect/rows";
import { Outcome } from "../../fleet/detect/scores";
import { chosenSeries, describePart, type History, type Series } from "../../fleet/history/history";
import { widenedType, type ColumnType } from "../shared/cells";

export interface SourceColumn {
  readonly name: string;
  /** Undefined if it has no value at all. */
  readonly type: ColumnType | undefined;
  /** It holds the labels of a DataFrame's rows. */
  readonly isIndex?: boolean;
  readonly at: (row: number) => unknown;
}

export interface TableSource {
  readonly length: number;
  readonly columns: readonly SourceColumn[];
  readonly synthetic: boolean;
}

type Row = Readonly<Record<string, unknown>>;
type Fields = ReadonlyMap<string, ColumnType | undefined>;

export function isTabular(data: unknown): boolean {
  if (Array.isArray(data)) return data.findIndex((row) => !isRecord(row)) < 0;
  return isDanfo(data) || looksLikeResult(data) || looksLikeHistory(data);
}

/** Undefined for what is not tabular. */
export function sourceOf(data: unknown): TableSource | undefined {
  if (!isTabular(data)) return undefined;
  // A copy of the list, which a later cell may sort or shorten.
  if (Array.isArray(data)) return fromRows(data.slice() as Row[]);
  if (isDanfo(data)) return fromDanfo(data);
  return looksLikeResult(data) ? fromResult(data as Result) : fromHistory(data as History);
}

function fromRows(rows: readonly Row[]): TableSource {
  const fields = new Map<string, ColumnType | undefined>();
  for (const row of rows) {
    for (const name of Object.keys(row)) {
      const known = fields.get(name);
      const type = widenedType(known, row[name]);
      if (type !== known || type === undefined) fields.set(name, type);
    }
  }
  const rowAt = (row: number): Row => rows[row];
  const isOfResult = ({ measured, verdict }: Row): boolean =>
    verdict !== undefined && isRecord(measured);
  if (rows.length === 0 || !rows.every(isOfResult)) {
    return { length: rows.length, columns: fieldColumns(fields, rowAt), synthetic: false };
  }
  const metrics = new Set<string>();
  for (const { measured } of rows) for (const name in measured as Row) metrics.add(name);
  if (!rows.some(({ part }) => part)) fields.delete("part");
  const columns = resultColumns(fields, [...metrics], rowAt, rows[0]);
  return { length: rows.length, columns, synthetic: false };
}

function fieldColumns(fields: Fields, rowAt: (row: number) => Row): SourceColumn[] {
  return Array.from(fields, ([name, type]) => ({
    name,
    type,
    // A row that lacks the field `constructor` would otherwise give the one that it inherits.
    at: (row) => (Object.hasOwn(rowAt(row), name) ? rowAt(row)[name] : undefined),
  }));
}

export const RESULT_FIELDS: readonly string[] = [...RESULT_COLUMNS, "likelihood", "reason"];
const RESULT_TEXTS = ["cluster", "node", "cpu", "jobid", "outlier", "verdict", "reason"];

function typeOfResultField(name: string): ColumnType {
  return name === "time" ? "time" : RESULT_TEXTS.includes(name) ? "text" : "number";
}

/** The fields of the first row, then what was measured, a column per metric, then any other field. */
function resultColumns(
  given: Fields,
  metrics: readonly string[],
  rowAt: (row: number) => Row,
  first: Row,
): SourceColumn[] {
  const names = new Set([...RESULT_FIELDS, ...given.keys()]);
  names.delete("measured");
  names.delete("part");
  // Among alarms no row has a reason, and that column is one of text all the same.
  const types = new Map(
    [...names].map((name) => [name, given.get(name) ?? typeOfResultField(name)]),
  );
  const fields = fieldColumns(types, rowAt);
  const isEarly = ({ name }: SourceColumn): boolean =>
    RESULT_FIELDS.includes(name) || name in first;
  const read = (row: number): ResultRow => rowAt(row) as unknown as ResultRow;
  return [
    ...fields.filter(isEarly),
    ...(given.has("part") ? [text("part", (row) => describePart(read(row)))] : []),
    ...metrics.map((metric): SourceColumn => {
      const name = names.has(metric) ? `measured_${metric}` : metric;
      return { name, type: "number", at: (row) => read(row).measured[metric] };
    }),
    ...fields.filter((column) => !isEarly(column)),
  ];
}

function fromResult(result: Result): TableSource {
  const { history, settings } = result;
  const scores = scoresOf(result);
  const chosen = chosenSeries(history, settings);
  const tested = new Uint32Array(history.length);
  let length = 0;
  let hasAlarm = false;
  for (const { start, end } of chosen) {
    for (let row = start; row < end; row++) {
      const outcome = scores.outcome[row];
      if (outcome !== Outcome.absent) tested[length++] = row;
      hasAlarm ||= outcome === Outcome.high || outcome === Outcome.low;
    }
  }

  const [read, seriesAt] = [rowReader(history, settings, scores), seriesFinder(history)];
  let latest: { row: number; fields: Row } | undefined;
  const rowAt = (row: number): Row => {
    if (latest?.row !== row) {
      latest = { row, fields: read(seriesAt(tested[row]), tested[row]) as unknown as Row };
    }
    return latest.fields;
  };
  const fields = new Map(RESULT_FIELDS.map((name) => [name, typeOfResultField(name)]));
  const { better } = history.metrics.find(({ name }) => name === settings.metrics[0]) ?? {};
  if (better && hasAlarm) fields.set("effect", "text");
  if (chosen.some(({ part }) => part)) fields.set("part", "text");
  const columns = resultColumns(fields, settings.metrics, rowAt, length > 0 ? rowAt(0) : {});
  return { length, columns, synthetic: history.synthetic };
}

function fromHistory(history: History): TableSource {
  const { length, series, time, job, jobids, metrics, tags = [], failed, synthetic } = history;
  const isFree = (name: string): boolean => metrics.every((metric) => metric.name !== name);
  const seriesAt = seriesFinder(history);
  const hasWords = series.some(({ part }) => part) && isFree("part");
  const columns: SourceColumn[] = [
    ...(["cluster", "node", "cpu"] as const).map((name) =>
      text(name, (row) => seriesAt(row)[name]),
    ),
    text("jobid", (row) => jobids[job[row]]),
    { name: "time", type: "time", at: (row) => new Date(time[row]) },
    ...metrics.map(({ name, values }): SourceColumn => {
      return {
        name,
        type: "number",
        at: (row) => (Number.isNaN(values[row]) ? null : values[row]),
      };
    }),
    ...(hasWords ? [text("part", (row) => describePart(seriesAt(row)))] : []),
    ...tags.map(({ name, codes, texts }) => text(`tag:${name}`, (row) => texts[codes[row]])),
    ...(failed ? [text(isFree("failed") ? "failed" : "run_failed", (row) => failed[row] > 0)] : []),
  ];
  return { length, columns, synthetic };
}

function seriesFinder({ length, series }: History): (row: number) => Series {
  const owners = new Uint32Array(length);
  series.forEach(({ start, end }, index) => owners.fill(index, start, end));
  return (row) => series[owners[row]];
}

function text(name: string, at: SourceColumn["at"]): SourceColumn {
  return { name, type: "text", at };
}

/** The types come from the values, since danfo calls a column of `"007"` one of numbers. */
function fromDanfo({ $isSeries, $index, $columns, $data }: DanfoData): TableSource {
  const [rows, labels] = [$data.slice(), $index.slice()];
  const column = (name: string, at: SourceColumn["at"]): SourceColumn => {
    let type: ColumnType | undefined;
    for (let row = 0; row < rows.length && type !== "text"; row++) {
      type = widenedType(type, at(row));
    }
    return { name, type, at };
  };
  // danfo names a Series "0" if it comes from no column.
  const columns = $columns.map((name, place) =>
    $isSeries
      ? column(name === "0" ? "value" : String(name), (row) => rows[row])
      : column(String(name), (row) => (rows[row] as unknown[])[place]),
  );
  if (labels.some((label, row) => label !== row)) {
    columns.unshift({ ...column("(index)", (row) => labels[row]), isIndex: true });
  }
  return { length: rows.length, columns, synthetic: false };
}
