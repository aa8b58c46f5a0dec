import { sort } from "d3-array";
import { compressHostlist, fitsHostlist } from "../../core/hostlist";
import { listNames } from "../../core/names";
import { theOption } from "../../core/options";
import type { WatchOptions } from "../../fleet/account/watched";
import type { History } from "../../fleet/history/history";
import type { CableFinding } from "../../network/health/finding";
import { isOfRoutes } from "../../network/health/routes";
import type { Topology } from "../../network/topology/topology";
import type { JobDiagnosis, ScheduledJob, Suspect } from "./diagnosis";
import { notChecked, ranDuring, type Inquiry } from "./inquiry";
import { summaryOf } from "./summary";
import { suspectNeighbours } from "./suspect-neighbours";
import { suspectNetwork, type NetworkEvidence } from "./suspect-network";
import { suspectNodes } from "./suspect-nodes";

/** Whichever of these the site has. The options of `alerts` say how the history is judged. */
export interface JobEvidence extends NetworkEvidence, WatchOptions {
  /** The nodes' benchmarks. */
  readonly history?: History;
  readonly topology?: Topology;
  /** The scheduler's jobs, among which its neighbours are sought. */
  readonly jobs?: readonly ScheduledJob[];
}

/** Asks of the job's nodes, of its cables and of its neighbours in turn, and ranks what turns up. */
export function rankSuspects(job: ScheduledJob, evidence: JobEvidence): JobDiagnosis {
  const { history, topology, before, routes, counters, jobs, ...watching } = evidence;
  const nodes = history && suspectNodes(job, history, watching);
  const cables = topology && suspectNetwork(job, topology, { before, routes, counters });
  const inquiries: Inquiry[] = [
    nodes ?? notChecked("The nodes were not checked, since no history of benchmarks was given."),
    cables ?? notChecked("The network was not checked, since no topology was given."),
    jobs
      ? suspectNeighbours(job, jobs, cables?.network)
      : notChecked("Other jobs were not checked, since none were given."),
  ];
  const suspects = sort(
    inquiries.flatMap((inquiry) => inquiry.suspects),
    rankOf,
  );
  const checked = inquiries.flatMap((inquiry) => inquiry.checked);
  const judged = [nodes, cables].some((inquiry) => inquiry && inquiry.checked.length > 0);
  // Errors that had stopped before the job are no reason to avoid a host.
  const isLasting = ({ severity, during }: CableFinding): boolean =>
    severity === "fault" && ranDuring(job, undefined, during?.to);
  const avoidable = [
    ...(nodes?.avoidable ?? []),
    ...(cables?.network.troubled ?? [])
      .filter(({ suspect }) => suspect.findings.some(isLasting))
      .flatMap(({ hosts }) => hosts),
  ];
  const unsafe = [...new Set(avoidable)].filter((name) => !fitsHostlist(name));
  return {
    job,
    summary: summaryOf(suspects, checked, judged),
    suspects,
    exclude: compressHostlist(avoidable.filter(fitsHostlist)),
    checked,
    judged,
    notes: [
      ...timeNotes(job, evidence),
      ...inquiries.flatMap(({ notes }) => notes),
      ...(unsafe.length > 0 ? [`A hostlist cannot safely hold ${listNames(unsafe)}.`] : []),
    ],
    synthetic: [job, history, topology].some((source) => source?.synthetic),
  };
}

/**
 * Traffic that never arrives comes first. A slow node holds up every step of a parallel job, and a
 * sick cable only its messages. Within a rank, each inquiry has put its worst first.
 */
function rankOf(suspect: Suspect): number {
  if (suspect.kind === "neighbour") return 5;
  if (suspect.severity === "notice") return 4;
  if (suspect.kind === "node") return suspect.wholeCluster ? 3 : 1;
  return suspect.findings.some(isOfRoutes) ? 0 : 2;
}

function timeNotes({ start, end, zoneAssumed }: ScheduledJob, { topology }: JobEvidence): string[] {
  return [
    !start && !end && "The job's times are not known, so it is taken to be running now.",
    zoneAssumed &&
      `Slurm's saved times name no zone, and were read as UTC. If the site has another, give ${theOption("timeZone")}.`,
    end && topology && "The job has ended, and the cabling is taken to have been as it was saved.",
  ].filter((note) => typeof note === "string");
}
