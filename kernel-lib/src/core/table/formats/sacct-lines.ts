import { splitQuoted } from "../quoted";
import {
  isField,
  mayHold,
  NOTHING,
  respelt,
  SETTINGS,
  TIMES,
  USAGE,
  wholeField,
} from "./sacct-fields";

export interface Heading {
  readonly fields: readonly string[];
  /** Undefined where the columns are aligned. */
  readonly separator?: string;
  /** The empty cells that end each line, as `--parsable` leaves one. */
  readonly spare: number;
}

/** A table with one of these is an ordinary one, which happens to have some of sacct's columns. */
const ORDINARY =
  /^(?:node|host)(?:.?name|.?id)?$|^(?:time(?:stamp)?|date(?:time)?|start.?time|metric|value|cpu|socket|job)$/i;
const IDENTIFYING = ["JobID", "JobIDRaw", "JobName", "NodeList"];
const IDENTIFIED = /job.?(?:id|name)|node.?list|Elapsed/i;
const LONGEST_HEADING = 10_000;

/** Undefined unless the line is the heading of sacct's output. */
export function headingIn(line: string, inAnyCase = true): Heading | undefined {
  if (line.length > LONGEST_HEADING || !IDENTIFIED.test(line)) return undefined;
  const bare = line.replaceAll('"', "").replace(/^# ?/, "");
  const gap = /\w([^\w+]*[^\w+ ][^\w+]*)\w/.exec(bare)?.[1] ?? "";
  const separator = gap === "" ? undefined : gap.replace(/^ +| +$/g, "");
  const cells = separator
    ? bare.split(separator).map((cell) => cell.trim())
    : bare.trim().split(/ +/).map(wholeField);
  const fields = cells.slice(0, cells.findLastIndex(Boolean) + 1).map(inAnyCase ? respelt : String);
  const spare = cells.length - fields.length;
  return areOfSacct(fields, cells.slice(0, fields.length))
    ? { fields, separator, spare }
    : undefined;
}

function areOfSacct(fields: readonly string[], asSpelt: readonly string[]): boolean {
  const has = (...names: string[]): boolean => names.some((name) => fields.includes(name));
  const isMeasured = has(...USAGE.keys()) || (has("Start") && has("End"));
  if (!has(...IDENTIFYING))
    return has(...TIMES) && has("State", "ExitCode") && isMeasured && asSpelt.every(isField);
  const isOfAccounts =
    isMeasured ||
    has("State", "ExitCode", "AllocCPUS") ||
    (has("JobID") && has("NodeList") && has(...TIMES));
  return (
    isOfAccounts &&
    2 * fields.filter(isField).length > fields.length &&
    !fields.some((field) => ORDINARY.test(field))
  );
}

/** sacct underlines its columns, and pads them by bytes. */
export function splitUnder(rule: string): (line: string) => string[] {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const spans = [...rule.matchAll(/-+/g)].map(({ index, 0: run }) => [index, index + run.length]);
  return (line) => {
    const bytes = encoder.encode(line);
    const reached = spans.filter(([first]) => first < bytes.length);
    return reached.map(([first, end]) => decoder.decode(bytes.subarray(first, end)));
  };
}

/** A cell for each field if that can be told, and otherwise the cells as they fall. */
export function splitAt(separator: string, line: string, { fields, spare }: Heading): string[] {
  const withoutSpare = (cells: string[]): string[] => {
    for (let left = spare; left > 0 && cells.length > fields.length && !cells.at(-1); left--)
      cells.pop();
    return cells;
  };
  // sacct quotes nothing, but a spreadsheet that has saved its output does.
  if (line.includes('"') && separator.length === 1) {
    const cells = withoutSpare(splitQuoted(line, 0, separator).cells);
    if (cells.length === fields.length) return cells;
  }
  const cells = withoutSpare(line.split(separator));
  return cells.length > fields.length ? (rejoined(cells, fields, separator) ?? cells) : cells;
}

/** Past this, trying the ways to rejoin them takes too long. */
const MOST_SURPLUS = 300;

/**
 * Gives the surplus cells back to the text that they came from, so that every other cell has its
 * field's shape. Undefined unless the earliest and the latest way to do so agree on what is read.
 */
function rejoined(
  cells: readonly string[],
  fields: readonly string[],
  separator: string,
): string[] | undefined {
  const surplus = cells.length - fields.length;
  if (surplus > MOST_SURPLUS) return undefined;
  const solve = (isGreedy: boolean): string[] | undefined => {
    const deadEnds = new Set<number>();
    const from = (at: number, taken: number): string[] | undefined => {
      if (at === fields.length) return taken === surplus ? [] : undefined;
      if (deadEnds.has(at * (surplus + 1) + taken)) return undefined;
      const most = mayHold(fields[at], separator) ? surplus - taken : 0;
      for (let step = 0; step <= most; step++) {
        const more = isGreedy ? most - step : step;
        const text = cells.slice(at + taken, at + taken + more + 1).join(separator);
        const rest = hasShapeOf(fields[at], text.trim()) && from(at + 1, taken + more);
        if (rest) return [text, ...rest];
      }
      deadEnds.add(at * (surplus + 1) + taken);
      return undefined;
    };
    return from(0, 0);
  };
  const [first, last] = [solve(false), solve(true)];
  const isRead = (field: string): boolean =>
    IDENTIFYING.includes(field) || !mayHold(field, separator);
  return fields.every((field, at) => !isRead(field) || first?.[at] === last?.[at])
    ? first
    : undefined;
}

function hasShapeOf(field: string, text: string): boolean {
  if (NOTHING.test(text)) return true;
  if (field === "NodeList") return /^[a-z](?:[\w.-]|\[[\d,-]+\]|,(?=[a-z]))*$/i.test(text);
  if (field === "State") return /^[A-Z_]+(?: by \d+)?$/.test(text);
  if (/TRES/.test(field)) return text.split(",").every((item) => item.includes("="));
  const isNumeric =
    USAGE.has(field) || SETTINGS.has(field) || TIMES.includes(field) || /^JobID|Code$/.test(field);
  return !isNumeric || /^\d[^=]*$|^(?:UNLIMITED|Partition_Limit|INVALID)$/.test(text);
}
