// ReFrame 4 makes a log's header from the site's format string, by writing each placeholder's name
// in its place. The text between placeholders stays, or in earlier releases its first character.

import type { ColumnUse } from "../../table";
import { TEST_NAMES, TIME_NAMES, usesAmong } from "./run";

export interface Header {
  readonly separator: string;
  /** The attribute in each column, without its label. */
  readonly names: readonly string[];
  readonly variables: readonly Variable[];
  /** The columns that `%(check_perfvalues)s` stands for; one with no name if the run had none. */
  readonly block?: { readonly start: number; readonly end: number };
  readonly uses: readonly ColumnUse[];
}

/** The columns of one performance variable. Its name or its unit may share the value's column. */
export interface Variable {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly valueAt: number;
  readonly nameAt?: number;
  readonly unitAt?: number;
}

const MOST_COLUMNS = 10_000;
const SEPARATORS = ["|", ",", "\t", ";"];
const LABEL = /^(?:(?:perf_)?(?:var|name|val|value|units?|ref)|lower|upper|[lu])=|^\(/;
const OF_VARIABLE = /^(.+?)_(?:value|unit|var|ref|(?:lower|upper)(?:_thres)?|result)\b/;

export function parseHeader(line: string, split: Split): Header | undefined {
  if (!TIME_NAMES.some((name) => line.includes(name))) return undefined;
  for (const separator of SEPARATORS) {
    // Of the `)|` after a reference, earlier releases keep only the bracket.
    const cells = split(line.replace(/(?<=_thres\))(?=\w)/g, separator), separator);
    if (cells.length > MOST_COLUMNS) continue;
    const header = headerOf(
      cells.map((cell) => cell.trim()),
      separator,
    );
    if (header) return header;
  }
  return undefined;
}

type Split = (line: string, separator: string) => string[];

function headerOf(cells: readonly string[], separator: string): Header | undefined {
  // An export from Graylog or Kibana keeps the `check_`.
  const all = cells.map((cell) => cell.replace(/^_?check_/, ""));
  const attributes = all.map((cell) => cell.replace(/^\w+=(?=\w+$)/, ""));
  if (!TIME_NAMES.some((name) => attributes.includes(name))) return undefined;
  const filled = all.findLastIndex(Boolean) + 1;
  const found = variablesIn(all.slice(0, filled));
  const gap = endsBeforeBlock(attributes) ? all.length : all.indexOf("", 1);
  const hasGap = gap > 0 && (gap < filled || found.length === 0);
  // Beside the gap that a crashed run leaves, `init_value` can only be a variable of the test.
  const isCrashed =
    hasGap && found.every(({ start, end }) => all[start].endsWith("_value") && end - start === 1);
  const variables = isCrashed ? [] : found;
  const namesTest = [...TEST_NAMES, "environ"].some((name) => attributes.includes(name));
  const hasOwnTime = attributes.some((name) => name.startsWith("job_completion_time"));
  const isOwn = isCrashed
    ? namesTest && hasOwnTime
    : variables.some(({ unitAt }) => hasOwnTime || unitAt !== undefined);
  // A site's own CSV may have kept a column or two of a log.
  const isPlain = separator !== "|" && (!namesTest || attributes.includes("node"));
  if (!isOwn || isPlain) return undefined;

  const names = [...attributes, ""].slice(0, isCrashed ? Math.max(filled, gap + 1) : filled);
  const uses = usesAmong(names);
  const useOf = (column: number): string | undefined => {
    const variable = variables.find(({ start, end }) => start <= column && column < end);
    if (column === variable?.valueAt) return "metric";
    if (column === variable?.nameAt) return "metric name";
    return column === variable?.unitAt ? "unit" : uses.get(names[column]);
  };
  return {
    separator,
    names,
    variables,
    block: isCrashed ? { start: gap, end: gap + 1 } : blockOf(variables),
    uses: names.flatMap((name, column) =>
      name === "" ? [] : { name: cells[column], use: useOf(column) ?? "not read" },
    ),
  };
}

/** A crashed run's header that has lost its last separator: it tells of a job, but of no figure. */
function endsBeforeBlock(attributes: readonly string[]): boolean {
  const known = ["version", "reframe version", ...TIME_NAMES, ...TEST_NAMES];
  const uses = usesAmong(attributes);
  return (
    uses.has("jobid") &&
    (uses.has("environ") || uses.has("info")) &&
    attributes.every((name) => uses.has(name) || known.includes(name))
  );
}

function variablesIn(cells: readonly string[]): Variable[] {
  const owners = cells.map((cell) => OF_VARIABLE.exec(cell.replace(LABEL, ""))?.[1]);
  const candidates = owners.flatMap((name, start): Variable[] => {
    // With a line per figure, the site puts each of `perf_var`, `perf_value`… where it likes.
    const isSpread = name === "perf" && cells.some((cell) => cell.includes("perf_var"));
    if (!name || (isSpread ? owners.indexOf(name) < start : owners[start - 1] === name)) return [];
    let end = isSpread ? owners.lastIndexOf(name) + 1 : start;
    while (owners[end] === name) end++;
    const columnOf = (suffix: string): number | undefined => {
      const at = cells.slice(start, end).findIndex((cell) => cell.includes(`${name}_${suffix}`));
      return at < 0 ? undefined : start + at;
    };
    const [valueAt, nameAt, unitAt] = ["value", "var", "unit"].map(columnOf);
    return valueAt === undefined ? [] : [{ name, start, end, valueAt, nameAt, unitAt }];
  });
  // Every performance variable has the same columns. A test's own variables are in alphabetical
  // order, so that a unit of theirs comes before its value.
  const widest = Math.max(...candidates.map(({ start, end }) => end - start));
  return candidates.filter(
    ({ start, end, valueAt, unitAt = -1 }) => end - start === widest || unitAt >= valueAt,
  );
}

function blockOf(variables: readonly Variable[]): Header["block"] {
  const isWhole = variables.every(({ start }, at) => at === 0 || start === variables[at - 1].end);
  const isPerLine = variables.some(({ name, nameAt }) => name === "perf" && nameAt !== undefined);
  if (!isWhole || isPerLine) return undefined;
  return { start: variables[0].start, end: variables[variables.length - 1].end };
}
