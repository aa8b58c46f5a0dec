import { groups, sort } from "d3-array";
import { countOf, formatCount, formatPercent } from "../../core/format";
import { describeNodes } from "../../fleet/account/wording";
import type { PortCounters } from "../../network/counters/port-counters";
import { fabricHealth } from "../../network/health/fabric-health";
import type { CableFinding, FabricHealth, FindingKind } from "../../network/health/finding";
import { followRoutes } from "../../network/health/routes";
import { footprinter, type Footprint } from "../../network/routes/footprint";
import { checkRoutesFit, type Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";
import type { LinkSuspect, ScheduledJob } from "./diagnosis";
import { describePeriod, ranDuring, type Inquiry } from "./inquiry";
import { suspectCables } from "./suspect-cables";
import type { SharedNetwork } from "./suspect-neighbours";

/** What a site knows of its network, besides the topology. */
export interface NetworkEvidence {
  /** The cabling at an earlier time, which shows what has gone or slowed since. */
  readonly before?: Topology;
  /** Without the real forwarding tables, paths are modelled. */
  readonly routes?: Routes;
  /** Readings of the ports' counters, in time order. */
  readonly counters?: readonly PortCounters[];
}

const SOUGHT: readonly (readonly [FindingKind, string])[] = [
  ["degraded", "width and speed"],
  ["errors", "new errors"],
  ["flapping", "flapping"],
  ["congested", "congestion"],
];

/** Readings are never taken exactly as a job starts and ends. */
const MOSTLY = 0.8;

/** The job's routes that do not arrive, and the sick and the saturated cables on its paths. */
export function suspectNetwork(
  job: ScheduledJob,
  topology: Topology,
  { before, routes, counters }: NetworkEvidence,
): Inquiry<LinkSuspect> & { readonly network: SharedNetwork } {
  if (routes) checkRoutesFit(topology, routes);
  const readings = counters && readingsOfJob(job, counters);
  const health = fabricHealth(topology, { before, counters: readings });
  const footprintOf = footprinter(topology, routes);
  const own = footprintOf(job.nodes);
  const broken = routes ? followRoutes(topology, routes, new Set(own.nodes)).findings : [];
  const troubled = suspectCables({ job, topology, footprint: own }, health.findings);
  const timing = timingNotes(job, readings ?? []);
  // Counters of another time clear no cable and no neighbour.
  const judged = timing.isApart ? { degraded: health.judged.degraded } : health.judged;
  const coverage = coverageOf(topology, own, judged);
  const warnings = topology.warnings.filter(
    (one) => !health.notes.some((note) => note.includes(one)),
  );
  return {
    suspects: [...broken.map(suspectOfRoutes), ...troubled.map(({ suspect }) => suspect)],
    checked: coverage.checked,
    notes: [
      ...warnings,
      ...pathNotes(own, routes),
      ...coverage.notes,
      ...timing.notes,
      ...health.notes,
    ],
    network: { footprintOf, own, troubled, watched: judged.congested },
  };
}

function suspectOfRoutes(finding: CableFinding): LinkSuspect {
  const { ends, link, severity, remedy } = finding;
  const evidence = [finding.evidence, "Only the paths between the job's nodes are counted."];
  return {
    kind: "link",
    ends,
    link,
    findings: [finding],
    severity,
    evidence,
    remedy,
    modelled: false,
  };
}

/** Each tool, and each host's own page, is read at its own times and needs its own baseline. */
function readingsOfJob(job: ScheduledJob, readings: readonly PortCounters[]): PortCounters[] {
  if (readings.some(({ time }) => time === undefined)) return [...readings];
  const inOrder = (some: PortCounters[]): PortCounters[] => sort(some, ({ time }) => time);
  const kept = groups(readings, ({ format, sweep, ports }) =>
    sweep ? format : `${format} ${ports.at(0)?.node}`,
  ).flatMap(([, alike]) => readingsAround(job, inOrder(alike)));
  return inOrder(kept);
}

/** From the last reading before the job to the first after it. All, if fewer than two are left. */
function readingsAround(
  { start, end }: ScheduledJob,
  readings: readonly PortCounters[],
): readonly PortCounters[] {
  const times = readings.map(({ time }) => time ?? NaN);
  const first = times.findLastIndex((time) => start && time <= +start);
  const last = times.findIndex((time) => end && time >= +end);
  const around = readings.slice(Math.max(first, 0), last < 0 ? undefined : last + 1);
  return around.length < 2 ? readings : around;
}

/** Says where the time of the readings is not that of the job. */
function timingNotes(
  job: ScheduledJob,
  readings: readonly PortCounters[],
): { notes: string[]; isApart: boolean } {
  const said = (note: string | false, isApart = false): ReturnType<typeof timingNotes> => ({
    notes: note ? [note] : [],
    isApart,
  });
  const [first, last] = [readings.at(0)?.time, readings.at(-1)?.time];
  if (readings.length < 2) return said(false);
  if (first === undefined || last === undefined) {
    return said(
      "The counters have no times, so they are taken to be of the time when the job ran.",
    );
  }
  const counters = `The counters are ${describePeriod(new Date(first), new Date(last))}`;
  if (!ranDuring(job, new Date(first), new Date(last))) {
    return said(`${counters}, when the job did not run, so they show no congestion of its.`, true);
  }
  if (!job.start) return said(`${counters}, and say nothing of the job unless it ran then.`);
  const [start, end] = [+job.start, +(job.end ?? new Date())];
  const shared = Math.min(end, last) - Math.max(start, first);
  if (shared < MOSTLY * (end - start)) {
    return said(
      `${counters}, which is only ${formatPercent(shared / (end - start))} of the job's time.`,
    );
  }
  return said(
    shared < MOSTLY * (last - first) &&
      `${counters}, so what they show may have happened before or after the job.`,
  );
}

function pathNotes({ lacking, modelled, stranded, shares }: Footprint, routes?: Routes): string[] {
  const hasPaths = shares.some((share) => share > 0);
  const notes = [
    lacking.length > 0 &&
      `The topology has no cable to ${describeNodes({ nodes: lacking })}, so paths from there were not checked.`,
    hasPaths &&
      "The job's traffic was not measured: every node is taken to send as much to every other.",
    hasPaths &&
      !routes &&
      "The paths are modelled, as all the shortest ones. With the switches' tables (dump_fts) they would be the real routes.",
    routes &&
      modelled > 0 &&
      `Of the job's paths, ${formatPercent(modelled)} reach a switch whose table is not known, and are modelled from there on.`,
    stranded > 0 &&
      `Of the job's paths, ${formatPercent(stranded)} were not checked, since no cables in the topology join their ends.`,
  ];
  return [...notes.filter((note) => typeof note === "string"), ...(routes?.warnings ?? [])];
}

/** On how many of the job's cables each kind of trouble could be looked for. */
function coverageOf(
  topology: Topology,
  { nodes, shares }: Footprint,
  judged: FabricHealth["judged"],
): Pick<Inquiry, "checked" | "notes"> {
  const { from, to, reverse } = topology.links;
  const own = new Set(nodes);
  const cables = [...reverse.keys()].filter(
    (link) =>
      link < reverse[link] &&
      (shares[link] + shares[reverse[link]] > 0 || own.has(from[link]) || own.has(to[link])),
  );
  const [checked, notes]: string[][] = [[], []];
  const counted = groups(SOUGHT, ([kind]) => cables.filter((link) => judged[kind]?.[link]).length);
  for (const [count, kinds] of cables.length > 0 ? counted : []) {
    const what = new Intl.ListFormat("en").format(kinds.map(([, words]) => words));
    const all = countOf(cables.length, "cable");
    if (count > 0) checked.push(`${countOf(count, "cable")} for ${what}`);
    if (count < cables.length) {
      const which = count === 0 ? "" : `${formatCount(cables.length - count)} of `;
      notes.push(`Not checked on ${which}the job's ${all}: ${what}.`);
    }
  }
  return { checked, notes };
}
