import { group } from "d3-array";
import { atPlace } from "../../core/error";
import { namesGiven, theOption } from "../../core/options";
import type { Column, Table } from "../../core/table/table";
import { looksChosen, wordsIn } from "../../core/table/text-or-measure";
import type { HistoryOptions } from "./options";
import { splitUnit } from "./units";

/** Names under which a table says what a job asked for or was given, if not what it used. */
const REQUEST =
  /^(?:(?:job|node|gpu|total) ?)?(?:mem|memory|ram)(?: per \w+| total| size)?$|^(?:wall ?time|(?:time|wall ?time|mem|memory) ?limit|timeout)$|^(?:req|requested|alloc|allocated) | (?:req|requested)$/;

/**
 * The tables without columns such as `mem` with `192G`, whose every change would be an incident.
 * All files are judged together, since each may hold just one run.
 */
export function withoutRequests(
  tables: readonly Table[],
  options: HistoryOptions,
  warnings: string[],
): readonly Table[] {
  const { units, better } = options;
  const named = [...(namesGiven(options, "metric") ?? []), ...Object.keys({ ...units, ...better })];
  const numeric = tables.flatMap(({ name: file, header, columns }) =>
    columns.flatMap((column, at) =>
      column.kind === "number" ? { file, label: header[at], column } : [],
    ),
  );
  const byName = group(numeric, ({ label }) => splitUnit(label).name);
  const requests = [...byName].filter(
    ([name, alike]) =>
      !named.includes(name) &&
      REQUEST.test(wordsIn(name)) &&
      alike.every(({ column }) => column.unit !== undefined) &&
      looksChosen(alike.map(({ column }) => column.values)),
  );
  if (requests.length === 0 || requests.length === byName.size) return tables;

  const reason = `it looks like what was asked for or installed. If it is measured, name it with ${theOption("metric")}`;
  for (const [, [{ file, label }]] of requests)
    warnings.push(atPlace({ file, column: label }, `Not read as a metric, since ${reason}.`));
  const dropped = new Set<Column>(
    requests.flatMap(([, alike]) => alike.map(({ column }) => column)),
  );
  return tables.map((table) => ({
    ...table,
    columns: table.columns.map((one): Column =>
      dropped.has(one) ? { kind: "skip", reason } : one,
    ),
  }));
}
