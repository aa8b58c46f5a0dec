import { group, groups, sum } from "d3-array";
import { countOf, digitsToResolve, formatCount, formatNumber, withUnit } from "../../core/format";
import { barsAllClear } from "../../core/table/bad-rows";
import { describeSubject } from "../account/subject";
import { describeNodes } from "../account/wording";
import { deviceIn } from "../history/part-words";
import type { LevelGroup, Like, PeerFinding, Peers } from "./ranking";

function countNodes(some: readonly { cluster: string; node: string }[]): number {
  const clusters = group(some, ({ cluster }) => cluster).values();
  return sum(clusters, (own) => new Set(own.map(({ node }) => node)).size);
}

/** The verdict, in one sentence. */
export function peersHeadline({ rows, findings, notes }: Peers): string {
  const faults = findings.filter(({ severity }) => severity === "fault");
  const bad = faults.flatMap(({ cluster, nodes }) => nodes.map((node) => ({ cluster, node })));
  const faulty = countNodes(bad);
  const judged = countNodes(bad.concat(rows.filter(({ verdict }) => verdict !== "not judged")));
  if (judged === 0) return "No node could be judged.";
  const nodes = countOf(judged, "node");
  if (faulty === 0 && notes.some(barsAllClear))
    return `Found no fault in ${nodes}, but not everything was read.`;
  if (faulty === 0) return `No fault in the ${nodes} that could be judged.`;
  return `${formatCount(faulty)} of ${nodes} ${faulty === 1 ? "has" : "have"} a fault.`;
}

/** Names what is compared. The cluster is named only if there are several. */
export function likeNamer({ rows }: Peers): (like: Like) => string {
  const hasClusters = rows.some(({ cluster }) => cluster !== rows[0].cluster);
  return ({ metric, cluster, part, group }) =>
    describeSubject(metric, hasClusters ? cluster : "", group, part);
}

/** A sentence for each finding. What a device shows in several benchmarks, or a run in all, is said once. */
export function describeFindings(ranked: Peers): string[] {
  const nameOf = likeNamer(ranked);
  const causeOf = ({
    cluster,
    nodes,
    metric,
    part,
    kind,
    severity,
    value,
    reason,
  }: PeerFinding): string =>
    JSON.stringify([
      cluster,
      nodes,
      kind,
      severity,
      reason,
      value !== null && [metric, deviceIn(part)],
    ]);
  return groups(ranked.findings, causeOf).map(([, [first, ...rest]]) => {
    const more =
      rest.length > 0 &&
      `The same goes for ${countOf(rest.length, first.value === null ? "more result" : "more benchmark")}.`;
    const verdict = `${first.severity === "fault" ? "Fault" : "Notice"} on ${describeFinding(first, nameOf(first))}.`;
    // A status such as TIMEOUT is no sentence.
    const reason = first.reason?.replace(/\w$/, "$&.");
    return [verdict, reason, more].filter(Boolean).join(" ");
  });
}

function describeFinding(finding: PeerFinding, subject: string): string {
  const { kind, value, expected, percent, unit, tags } = finding;
  const nodes = describeNodes(finding);
  if (kind === "missing") return `${nodes}: there is no value of ${subject}`;
  if (value === null || expected === null) return `${nodes}: the latest run of ${subject} failed`;
  const shown = (amount: number): string =>
    withUnit(formatNumber(amount, digitsToResolve(expected, value - expected)), unit);
  // A percentage of degrees means nothing.
  const distance =
    percent === null || unit === "°C"
      ? withUnit(formatNumber(Math.abs(value - expected), 2), unit)
      : `${formatNumber(Math.abs(percent), 2)}%`;
  const [side, limit] = value < expected ? ["under", "the floor"] : ["over", "the ceiling"];
  const against = kind === "floor" ? limit : "the median";
  const worst = kind === "floor" && finding.nodes.length > 1 ? "at worst " : "";
  return `${nodes}: ${subject} is ${worst}${shown(value)}, ${distance} ${side} ${against} of ${shown(expected)}${withTags(tags)}`;
}

/** A sentence for each set of like series that is of several kinds of hardware. */
export function describeHardware(ranked: Peers): string[] {
  const nameOf = likeNamer(ranked);
  const kinds = ranked.groups.filter(({ isHardware }) => isHardware);
  const describe = ({ nodes, median, unit, tags }: LevelGroup): string =>
    `${countOf(nodes.length, "node")} near ${withUnit(formatNumber(median, 3), unit)}${withTags(tags)}`;
  return groups(kinds, nameOf)
    .filter(([, own]) => own.length > 1)
    .map(
      ([subject, own]) =>
        `${subject} has ${own.length} groups, taken for kinds of hardware: ${own.map(describe).join("; ")}. If they should be alike, give a tolerance.`,
    );
}

const withTags = (tags: readonly string[]): string =>
  tags.length > 0 ? `, with ${tags.join(" and ")}` : "";
