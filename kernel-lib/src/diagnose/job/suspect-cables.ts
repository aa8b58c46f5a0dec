import { greatest, groups, sort, sum } from "d3-array";
import { countOf, formatPercent } from "../../core/format";
import { describeNodes } from "../../fleet/account/wording";
import { cablesNamedBy, type CableFinding, type FindingKind } from "../../network/health/finding";
import { hierarchyOf } from "../../network/health/hierarchy";
import type { Footprint } from "../../network/routes/footprint";
import { nodeFinder, type NodeFinder } from "../../network/topology/find";
import type { Topology } from "../../network/topology/topology";
import type { LinkSuspect, ScheduledJob } from "./diagnosis";
import { describePeriod, ranDuring } from "./inquiry";

/** A job on a fabric. */
export interface Traced {
  readonly job: ScheduledJob;
  readonly topology: Topology;
  readonly footprint: Footprint;
}

/** A suspect, with what it is ranked by and what a next run could avoid. */
export interface CableCharge {
  readonly suspect: LinkSuspect;
  /** The job's host that the cable is plugged into, if it is; or those that a gone switch had. */
  readonly hosts: readonly string[];
  /** The directions in which the job meets the trouble. */
  readonly links: readonly number[];
  readonly share: number;
}

/** How a finding bears on the job. */
interface Bearing extends Omit<CableCharge, "suspect"> {
  readonly finding: CableFinding;
  readonly severity: CableFinding["severity"];
  readonly evidence: readonly string[];
  readonly modelled: boolean;
}

/** The cables in the job's way that have a finding. The worst first. */
export function suspectCables(traced: Traced, findings: readonly CableFinding[]): CableCharge[] {
  const bearingOf = bearer(traced);
  const byCable = groups(
    findings.flatMap((finding) => bearingOf(finding) ?? []),
    ({ finding }) => JSON.stringify(finding.ends.map(({ id, port }) => `${id} ${port}`).sort()),
  );
  return sort(
    byCable.map(([, bearings]) => chargeOf(bearings)),
    ({ suspect }) => suspect.severity === "notice",
    ({ hosts }) => hosts.length === 0,
    ({ share }) => -share,
  );
}

function chargeOf(bearings: readonly Bearing[]): CableCharge {
  const [worst] = sort(bearings, ({ severity }) => severity === "notice");
  const { finding, severity, hosts, share, modelled } = worst;
  const findings = bearings.map((bearing) => bearing.finding);
  const evidence = [
    ...findings.map((one) => one.evidence),
    ...new Set(bearings.flatMap((bearing) => bearing.evidence)),
  ];
  const { ends, link, remedy } = finding;
  return {
    suspect: { kind: "link", ends, link, findings, severity, evidence, remedy, modelled },
    links: [...new Set(bearings.flatMap(({ links }) => links))],
    hosts,
    share,
  };
}

function bearer(traced: Traced): (finding: CableFinding) => Bearing | undefined {
  const { job, topology, footprint } = traced;
  const findOwn = nodeFinder({ nodes: job.nodes.map((id) => ({ id, name: id, kind: "host" })) });
  const findNode = nodeFinder(topology);
  return (finding) => {
    const { kind, link, during } = finding;
    const isTimely = ranDuring(job, during?.from, during?.to);
    // A cable works as well in another port, and congestion at another time is not this job's.
    if (kind === "moved" || (kind === "congested" && !isTimely)) return undefined;
    const own = cablesNamedBy(finding)
      .flat()
      .flatMap(({ node }) => findOwn(node));
    const hosts = sort(new Set(own), (a, b) => a - b).map((index) => job.nodes[index]);
    const way =
      link === null
        ? wayAround(traced, finding, findNode, hosts)
        : wayThrough(traced, directionsOf(topology, kind, link), hosts.at(0));
    if (!way) return undefined;
    const untimely =
      during && !isTimely
        ? [`That was ${describePeriod(during.from, during.to)}, not while the job ran.`]
        : [];
    return {
      ...way,
      finding,
      hosts,
      severity: way.isDirect && isTimely ? finding.severity : "notice",
      evidence: [...untimely, way.evidence],
      modelled: hosts.length === 0 && footprint.modelled > 0,
    };
  };
}

/** Congestion is one way, and any other trouble is the whole cable's. */
function directionsOf({ links }: Topology, kind: FindingKind, link: number): number[] {
  return kind === "congested" ? [link] : [link, links.reverse[link]];
}

interface Way extends Pick<CableCharge, "links" | "share"> {
  readonly evidence: string;
  /** Whether the job's own messages meet the trouble. */
  readonly isDirect: boolean;
}

function wayThrough({ footprint }: Traced, directions: number[], host?: string): Way | undefined {
  const links = directions.filter((link) => footprint.shares[link] > 0);
  const share = Math.min(
    1,
    links.reduce((total, link) => total + footprint.shares[link], 0),
  );
  const isDirect = links.length > 0;
  if (host !== undefined) {
    const use = isDirect
      ? ""
      : " The job's own messages do not cross it, but those to storage may.";
    return { links, share, isDirect, evidence: `It is a cable of the job's node ${host}.${use}` };
  }
  if (!isDirect) return undefined;
  const paths = footprint.modelled > 0 ? "the modelled paths" : "the routes";
  const way = directions.length === 1 ? " in the direction that is congested" : "";
  const evidence = `Of ${paths} between the job's nodes, ${formatPercent(share)} cross it${way}.`;
  return { links, share, isDirect, evidence };
}

/** No path crosses a cable that is gone, but the other uplinks of its lower switch carry its load. */
function wayAround(
  { topology, footprint }: Traced,
  finding: CableFinding,
  findNode: NodeFinder,
  own: readonly string[],
): Way | undefined {
  if (own.length > 0) {
    const evidence = `The loss falls on the job's ${describeNodes({ nodes: own })}.`;
    return { links: [], share: 1, isDirect: true, evidence };
  }
  const hierarchy = hierarchyOf(topology);
  const shareOut = (node: number): number =>
    sum(hierarchy.uplinksOf(node), (link) => footprint.shares[link]);
  const lowers = cablesNamedBy(finding)
    .filter(([, far]) => !finding.hosts.includes(far.node))
    .flatMap(([near]) => findNode(near.id));
  const lower = greatest(lowers, shareOut);
  if (lower === undefined || shareOut(lower) === 0) return undefined;
  const [uplinks, share] = [hierarchy.uplinksOf(lower), shareOut(lower)];
  const evidence = `The job's traffic out of ${topology.nodes[lower].name} shares the ${countOf(uplinks.length, "cable")} still there.`;
  return { links: [], share, isDirect: false, evidence };
}
