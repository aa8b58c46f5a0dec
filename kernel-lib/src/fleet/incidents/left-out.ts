import { countOf, formatDay } from "../../core/format";
import { barsAllClear } from "../../core/table/bad-rows";
import { FEWEST_PEERS } from "../account/peer-groups";
import { describeNodes } from "../account/wording";
import type { History } from "../history/history";
import type { Fit, NodeFit } from "./fit";
import { FEWEST_RUNS } from "./thresholds";

/** Says, a sentence each, what the search of a cluster could not judge. */
export function describeLeftOut(history: History, { nodes, metrics }: Fit): string[] {
  const { cluster } = nodes[0].visits.series[0];
  const named = (some: readonly NodeFit[]): string =>
    describeNodes({
      nodes: some.map(({ visits }) => visits.name),
      wholeCluster: some.length > 1 && some.length === nodes.length,
    });
  const notes = history.warnings.filter(barsAllClear);

  const failed = nodes.map((node) => ({ node, visits: failedVisits(history, node) }));
  const failing = failed.filter(({ visits }) => visits.size > 0);
  if (failing.length > 0) {
    const count = failing.reduce((total, { visits }) => total + visits.size, 0);
    notes.push(
      `${countOf(count, "run")} of ${named(failing.map(({ node }) => node))} failed or gave no value.`,
    );
  }

  // Names of metrics by what is said of them, so that each thing is said once.
  const said = new Map<string, string[]>();
  metrics.forEach(({ name }, metric) => {
    const say = (text: string): unknown => said.set(text, [...(said.get(text) ?? []), name]);
    const tallies = nodes.map((node) => ({ node, ...tallyOf(node, metric) }));
    const empty = tallies.filter(({ most }) => most === 0).map(({ node }) => node);
    const short = tallies.filter(({ fewest }) => fewest < FEWEST_RUNS).map(({ node }) => node);
    const stopped = tallies.filter(({ stop }) => stop < Infinity);
    if (empty.length > 0) say(`there is no usable value for ${named(empty)}.`);
    if (short.length > 0) {
      const alone = nodes.length < FEWEST_PEERS ? ", and too few nodes to compare" : "";
      say(
        `there are fewer than ${FEWEST_RUNS} values for ${named(short)}, which is too few to tell a change${alone}.`,
      );
    }
    if (stopped.length > 0) {
      const since = formatDay(stopped.reduce((last, { stop }) => Math.max(last, stop), -Infinity));
      say(
        `the runs of ${named(stopped.map(({ node }) => node))} have had no usable value since ${since}.`,
      );
    }
  });
  for (const [text, names] of said) notes.push(`Of ${names.join(", ")}, ${text}`);
  return notes.map((note) => `${cluster}: ${note}`);
}

/** The visits in which a run failed, or a CPU has a row with no value at all. */
function failedVisits({ metrics }: History, { channels, visits }: NodeFit): Set<number> {
  const failed = new Set(channels.flatMap(({ failures }) => failures));
  for (const rows of visits.rows)
    rows.forEach((row, visit) => {
      if (row >= 0 && metrics.every(({ values }) => Number.isNaN(values[row]))) failed.add(visit);
    });
  return failed;
}

/**
 * How many values a node's CPUs have of a metric, among those that have any. `stop` is the time from
 * which one went without, if that has lasted longer than any earlier gap.
 */
function tallyOf(
  { channels, visits }: NodeFit,
  metric: number,
): { fewest: number; most: number; stop: number } {
  const tally = { fewest: Infinity, most: 0, stop: Infinity };
  for (const { measured, cpu } of channels.filter((channel) => channel.metric === metric)) {
    let [count, gap, longest, gapStart] = [0, 0, 0, 0];
    visits.rows[cpu].forEach((row, visit) => {
      if (row < 0) return;
      if (Number.isNaN(measured[visit])) {
        if (gap++ === 0) gapStart = visit;
      } else [count, longest, gap] = [count + 1, count > 0 ? Math.max(longest, gap) : 0, 0];
    });
    if (count === 0) continue;
    tally.fewest = Math.min(tally.fewest, count);
    tally.most = Math.max(tally.most, count);
    if (gap > longest) tally.stop = Math.min(tally.stop, visits.time[gapStart]);
  }
  return tally;
}
