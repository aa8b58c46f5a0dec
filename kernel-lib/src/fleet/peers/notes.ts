import { group, max, rollup } from "d3-array";
import { quote } from "../../core/error";
import { formatDay } from "../../core/format";
import { fitsHostlist } from "../../core/hostlist";
import { listNames } from "../../core/names";
import { DAY } from "../../core/time/zones";
import { barsAllClear } from "../../core/table/bad-rows";
import { FEWEST_NODES } from "../account/peer-groups";
import { describeNodesOf } from "../account/wording";
import type { History, Series } from "../history/history";

import type { Like, Peers } from "./ranking";

/** A run that is this much older than the cluster's latest may no longer be true. */
const STALE = 7 * DAY;

/** The last row of a spreadsheet. */
const TOTAL = /^(?:(?:grand )?total|sum|mean|average|median)$/i;

/** What "no fault" does not cover, in sentences. */
export function notesOf(
  { rows, findings }: Pick<Peers, "rows" | "findings">,
  history: History,
  series: readonly Series[],
  blunt: readonly Like[],
): string[] {
  const clusters = group(series, ({ cluster }) => cluster);
  const rowsOf = group(
    rows,
    ({ cluster }) => cluster,
    ({ metric }) => metric,
  );
  const notes = [...clusters].flatMap(([cluster, own]) => {
    const byMetric = [...(rowsOf.get(cluster) ?? [])];
    const said = byMetric.flatMap(([metric, some]) => {
      const isOwn = (one: Like): boolean => one.cluster === cluster && one.metric === metric;
      const told = findings.filter((one) => isOwn(one) && one.kind === "missing");
      const missing = new Set(told.flatMap(({ nodes }) => nodes));
      const gaps = gapsOf(
        metric,
        some.filter(({ node }) => !missing.has(node)),
        own.filter(({ node }) => !missing.has(node)),
      );
      const wide = `${metric} differs so much between nodes that even a large fault would pass. Give a tolerance, or a group.`;
      return blunt.some(isOwn) ? [...gaps, wide] : gaps;
    });
    if (byMetric.length === 0) said.push("No node has a value.");
    const total = own.find(({ node }) => TOTAL.test(node));
    if (total)
      said.push(
        `${quote(total.node)} is ranked as a node. If it sums up the others, remove its row.`,
      );
    said.push(...staleOf(history, own));
    return clusters.size > 1 ? said.map((text) => `${cluster}: ${text}`) : said;
  });
  const faults = findings.filter(({ severity }) => severity === "fault");
  const unfit = [...new Set(faults.flatMap(({ nodes }) => nodes))].filter((n) => !fitsHostlist(n));
  if (unfit.length > 0)
    notes.push(`The hostlist leaves out ${listNames(unfit)}: it cannot hold such a name safely.`);
  return [...history.warnings.filter(barsAllClear), ...notes];
}

function gapsOf(metric: string, rows: Peers["rows"], series: readonly Series[]): string[] {
  const counts = rollup(
    rows,
    ({ length }) => length,
    ({ node }) => node,
  );
  const most = max(counts.values()) ?? 0;
  const short = [...counts].filter(([, count]) => count < most).map(([node]) => ({ node }));
  const lacking = series.filter(({ node }) => !counts.has(node));
  const unjudged = rows.filter(({ verdict }) => verdict === "not judged");
  return [
    lacking.length > 0 && `${metric} has no value on ${describeNodesOf(lacking)}.`,
    short.length > 0 &&
      `${metric} was measured on fewer parts of ${describeNodesOf(short)} than of the other nodes.`,
    unjudged.length > 0 &&
      `${metric} is not judged on ${describeNodesOf(unjudged)}: that takes ${FEWEST_NODES} like nodes, or a floor.`,
  ].filter((text) => text !== false);
}

function staleOf({ time }: History, series: readonly Series[]): string[] {
  const lastOf = ({ end }: Series): number => time[end - 1];
  const limit = (max(series, lastOf) ?? 0) - STALE;
  const old = series.filter((one) => lastOf(one) < limit);
  const fresh = new Set(
    old.length > 0 ? series.filter((one) => lastOf(one) >= limit).map(({ node }) => node) : [],
  );
  const stale = old.filter(({ node }) => !fresh.has(node));
  if (stale.length === 0) return [];
  const day = formatDay(max(stale, lastOf) ?? 0);
  return [`The runs of ${describeNodesOf(stale)} are old: of ${day} or before.`];
}
