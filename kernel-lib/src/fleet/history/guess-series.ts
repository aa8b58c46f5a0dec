import { max, min, sort } from "d3-array";
import { holdsNumbers, labelsAsNumbers } from "../../core/table/labels";
import type { Arrangement } from "./arrange";
import { combine, type Coded } from "./combine";
import { asRead } from "./gather-tags";
import { MOST_LABELS, openColumns } from "./guess-columns";
import type { Series, Tag } from "./history";
import { isUsuallySwept, mayTellSeriesApart, namesBenchmark } from "./label-names";
import type { HistoryOptions } from "./options";
import type { Part } from "./part";
import { deviceOf } from "./part-words";

/** The devices of a node are seldom numbered higher. */
const MOST_DEVICES = 16;
/** The values of a setting are at least this factor apart, while measured ones crowd together. */
const LEAST_STEP = 1.1;
/** Sizes that are all smaller may well be counts. */
const LEAST_TOP_SIZE = 64;

function combinationsOf(columns: readonly Coded[]): number {
  return columns.length === 0 ? 1 : new Set(combine(columns).codes).size;
}

/** The rows that were read, each coded by the run that it is part of. */
const runsOf = ({ targets, time }: Arrangement): Coded => ({ codes: targets, texts: time });

/** Of columns in the order they were read, those that differ between the rows of one run. */
export function differing(columns: readonly Tag[], arrangement: Arrangement): Tag[] {
  const runs = runsOf(arrangement);
  return columns.filter((column) => combinationsOf([runs, column]) > arrangement.time.length);
}

/** The open columns, such as `gpu`, that it takes to tell apart rows which would be one measurement. */
export function tellingColumns(parts: readonly Part[], arrangement: Arrangement): string[] {
  const runs = runsOf(arrangement);
  let kept = differing(openColumns(parts, asRead(parts), mayTellSeriesApart), arrangement).filter(
    (column) => column.texts.length <= MOST_LABELS || !holdsNumbers(column),
  );
  const toldApart = combinationsOf([runs, ...kept]);
  // Numbers may be measured, as a `size` may, so those that are not needed stay metrics.
  const doubtful = sort(
    kept.filter(holdsNumbers),
    ({ name }) => deviceOf(name) !== undefined,
    ({ texts }) => -texts.length,
  );
  for (const column of doubtful) {
    const others = kept.filter((other) => other !== column);
    const followsOthers = combinationsOf(others) === combinationsOf(kept);
    if (!followsOthers && combinationsOf([runs, ...others]) === toldApart) kept = others;
  }
  return kept.map(({ name }) => name);
}

/** How one series goes through the values of a column. */
interface Course {
  readonly varies: boolean;
  readonly goesBackAndForth: boolean;
  /** No value has more than twice the runs of another. */
  readonly isEven: boolean;
}

function coursesOf({ codes, texts }: Tag, series: readonly Series[]): Course[] {
  const blank = texts.indexOf("");
  return series.flatMap(({ start, end }) => {
    const runs = new Map<number, number>();
    let [last, returns] = [blank, 0];
    for (const code of codes.subarray(start, end)) {
      if (code === blank) continue;
      if (code !== last && runs.has(code)) returns++;
      runs.set(code, (runs.get(code) ?? 0) + 1);
      last = code;
    }
    if (runs.size === 0) return [];
    const isEven = 2 * (min(runs.values()) ?? 0) >= (max(runs.values()) ?? 0);
    return { varies: runs.size > 1, goesBackAndForth: returns > 1, isEven };
  });
}

/** Whether a column's values look chosen, not measured. "counted" is 0, 1, 2 and so on. */
function looksOf(column: Tag): "counted" | "chosen" | "doubtful" | "measured" {
  if (!holdsNumbers(column)) return "chosen";
  const texts = column.texts.filter(Boolean);
  const codes = Uint32Array.from(texts.keys());
  const values = sort(labelsAsNumbers({ decimalMark: ".", ...column, texts, codes }));
  const isWhole = values.every((value) => Number.isInteger(value) && value >= 0);
  if (!isWhole || values.length > MOST_LABELS) return "measured";
  const top = values[values.length - 1];
  if (deviceOf(column.name) === undefined) {
    if (values.some((value, at) => at > 0 && value < LEAST_STEP * values[at - 1]))
      return "measured";
    return top >= LEAST_TOP_SIZE ? "chosen" : "doubtful";
  }
  if (values.every((value, at) => value === at)) return "counted";
  if (values.every((value, at) => value === at + 1)) return "chosen";
  return top < MOST_DEVICES ? "doubtful" : "measured";
}

/**
 * The open columns whose values take turns within a series, which then mixes them. Only where name,
 * values and most series agree is a column `swept`; one that is `mixed` may yet be a metric.
 */
export function columnsTakingTurns(
  parts: readonly Part[],
  arrangement: Arrangement,
  options: HistoryOptions,
): Record<"swept" | "mixed", string[]> {
  const found: Record<"swept" | "mixed", string[]> = { swept: [], mixed: [] };
  for (const column of openColumns(parts, arrangement, mayTellSeriesApart, options)) {
    const { name } = column;
    const looks = looksOf(column);
    if (looks === "measured") continue;
    const courses = coursesOf(column, arrangement.series);
    const most = (holds: (course: Course) => boolean): boolean =>
      2 * courses.filter(holds).length > courses.length;
    const isLikely = isUsuallySwept(name) && looks !== "doubtful";
    const needsNoEvenness = namesBenchmark(name) && !holdsNumbers(column);
    // In a single night's runs, each device has its turn only once.
    const isSweep = ({ varies, goesBackAndForth, isEven }: Course): boolean =>
      (goesBackAndForth || (varies && looks === "counted")) && (isEven || needsNoEvenness);
    const isSuspect = isLikely
      ? most(({ varies }) => varies) || courses.some(({ goesBackAndForth }) => goesBackAndForth)
      : most(isSweep);
    if (isLikely && most(isSweep)) found.swept.push(name);
    else if (isSuspect) found.mixed.push(name);
  }
  return found;
}
