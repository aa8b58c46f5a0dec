import { groups, sum } from "d3-array";
import { formatCount } from "../../core/format";
import { barsAllClear } from "../../core/table/bad-rows";
import { describeSubject } from "../account/subject";
import { describeNodesOf } from "../account/wording";
import type { History } from "../history/history";
import type { Batch } from "./batch";
import type { Comparison } from "./comparison";

const CAVEATS = {
  rounds: undefined,
  series:
    "With so few runs on a side, the fleet's interval leaves out what all nodes share from day to day.",
  "other nodes":
    "No series ran on both sides, so other nodes are compared. The change includes all else that they differ in.",
};

/** What the comparison leaves out. What is true of every metric is said once. */
export function notesOf(
  batches: readonly Batch[],
  sides: Comparison["sides"],
  history: History,
): string[] {
  const measured = batches.filter(({ samples }) =>
    samples.some(({ rows, failed }) => rows.flat().length + sum(failed) > 0),
  );
  const all = measured.flatMap((batch) => gapsOf(batch, sides).map((text) => ({ text, batch })));
  const gaps = groups(all, ({ text }) => text).map(([text, own]) => {
    if (own.length === measured.length) return text;
    const names = own.map(({ batch: { subject } }) =>
      describeSubject(
        subject.metric,
        history.clusters.length > 1 ? subject.cluster : "",
        subject.part,
      ),
    );
    return `${names.join(", ")}: ${text}`;
  });
  return [...history.warnings.filter(barsAllClear), ...gaps];
}

function gapsOf({ samples, rows, failing, basis }: Batch, sides: Comparison["sides"]): string[] {
  const told = new Set(failing.map(({ node }) => node));
  const gaps = ([0, 1] as const).flatMap((side) => {
    const absent = samples
      .filter((one) => one.rows[side].length === 0 && one.rows[1 - side].length > 0)
      .filter(({ series }) => !told.has(series.node));
    if (absent.length === 0 || basis === "other nodes") return [];
    return `Left out, with no value for "${sides[side]}": ${describeNodesOf(absent.map(({ series }) => series))}.`;
  });
  const unsure = rows.filter(({ changeLower }) => changeLower === null);
  if (unsure.length > 0)
    gaps.push(`One run on each side gives no interval for ${describeNodesOf(unsure)}.`);
  const [before, after] = [0, 1].map((side) => sum(samples, ({ failed }) => failed[side]));
  if (before + after > 0)
    gaps.push(
      `Failed runs are left out: ${formatCount(before)} before, and ${formatCount(after)} after.`,
    );
  const caveat = basis && CAVEATS[basis];
  return caveat ? [...gaps, caveat] : gaps;
}
