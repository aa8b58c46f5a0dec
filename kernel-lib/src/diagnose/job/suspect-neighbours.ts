import { sort } from "d3-array";
import { countOf } from "../../core/format";
import { listNames } from "../../core/names";
import { describeNodes } from "../../fleet/account/wording";
import type { Footprint } from "../../network/routes/footprint";
import { describeCable } from "../../network/topology/cable-ends";
import type { NeighbourSuspect, ScheduledJob } from "./diagnosis";
import { isSameJob } from "./find-job";
import { ranDuring, type Inquiry } from "./inquiry";
import type { CableCharge } from "./suspect-cables";

/** What is known of the network that the jobs share. */
export interface SharedNetwork {
  readonly footprintOf: (hosts: readonly string[]) => Footprint;
  readonly own: Footprint;
  readonly troubled: readonly CableCharge[];
  /** The links on which the counters would have shown congestion. */
  readonly watched?: Uint8Array;
}

/** What another job has in common with this one. */
interface Overlap {
  readonly other: ScheduledJob;
  readonly nodes: readonly string[];
  readonly troubled: readonly CableCharge[];
  /** How many hosts' worth of its traffic crosses those. */
  readonly pressure: number;
  /** The links that both use, and those of them that the counters do not clear. */
  readonly links: number;
  readonly unwatched: number;
  readonly modelled: boolean;
}

const MOST_NEIGHBOURS = 20;
const CABLES_NAMED = 3;

/** The jobs that ran beside this one, on its nodes or through cables that may have held it up. */
export function suspectNeighbours(
  job: ScheduledJob,
  jobs: readonly ScheduledJob[],
  network?: SharedNetwork,
): Inquiry<NeighbourSuspect> {
  const others = jobs.filter((other) => !isSameJob(job, other) && ranBeside(job, other));
  const overlaps = others.map(overlapper(job, network));
  const isSuspect = ({ nodes, troubled, unwatched }: Overlap): boolean =>
    nodes.length + troubled.length + unwatched > 0;
  const suspects = sort(
    overlaps.filter(isSuspect),
    ({ pressure }) => -pressure,
    ({ nodes }) => -nodes.length,
    ({ unwatched }) => -unwatched,
  );
  const cleared = overlaps.filter((one) => one.links > 0 && !isSuspect(one));
  const about = (some: readonly Overlap[], sentence: string): string[] =>
    some.length > 0 ? [`${sentence}: ${listNames(some.map(({ other }) => other.id))}.`] : [];
  return {
    suspects: suspects.slice(0, MOST_NEIGHBOURS).map(suspectOf),
    checked: others.length > 0 ? [countOf(others.length, "other job")] : [],
    notes: [
      ...(others.length > 0 ? [] : ["None of the other jobs that are known ran at the same time."]),
      ...about(
        job.end ? suspects.filter(({ other }) => !other.start) : [],
        "These jobs have no known start, so they may not have run at the same time",
      ),
      ...about(suspects.slice(MOST_NEIGHBOURS), "More jobs share less with it, and are not listed"),
      ...about(cleared, "These jobs share only cables on which the counters show no trouble"),
    ],
  };
}

/** A job with no times is taken to run now. */
function ranBeside(job: ScheduledJob, { start, end }: ScheduledJob): boolean {
  return !job.start && !job.end ? !end : ranDuring(job, start, end);
}

function overlapper(job: ScheduledJob, network?: SharedNetwork): (other: ScheduledJob) => Overlap {
  const hosts = new Set(job.nodes);
  const used = [...(network?.own.shares.keys() ?? [])].filter((link) => network?.own.shares[link]);
  return (other) => {
    const nodes = other.nodes.filter((node) => hosts.has(node));
    const overlap = {
      other,
      nodes,
      troubled: [],
      pressure: 0,
      links: 0,
      unwatched: 0,
      modelled: false,
    };
    if (!network || used.length === 0 || other.nodes.length < 2) return overlap;
    const { shares, modelled } = network.footprintOf(other.nodes);
    for (const link of used) {
      if (shares[link] === 0) continue;
      overlap.links++;
      if (!network.watched?.[link]) overlap.unwatched++;
    }
    const troubled = network.troubled.filter(({ links }) => links.some((link) => shares[link] > 0));
    for (const link of troubled.flatMap(({ links }) => links)) {
      overlap.pressure += shares[link] * other.nodes.length;
    }
    return {
      ...overlap,
      troubled,
      modelled: overlap.links > 0 && modelled + network.own.modelled > 0,
    };
  };
}

function suspectOf({
  other,
  nodes,
  troubled,
  links,
  unwatched,
  modelled,
}: Overlap): NeighbourSuspect {
  const { id, name, user } = other;
  const named = troubled.slice(0, CABLES_NAMED).map(({ suspect }) => describeCable(suspect.ends));
  const more = troubled.length - named.length;
  const cables = named.join("; ") + (more > 0 ? `; and ${countOf(more, "other suspect")}` : "");
  const paths = modelled ? "Its modelled paths" : "Its routes";
  const doubt = unwatched > 0 && !cables ? ", and no counters say whether those were busy" : "";
  const evidence = [
    cables && `${paths} also cross ${cables}.`,
    nodes.length > 0 && `It also ran on ${describeNodes({ nodes })}.`,
    links > 0 && `${paths} share ${countOf(links, "link")} with the job's${doubt}.`,
  ];
  return {
    kind: "neighbour",
    job: id,
    ...(name !== undefined && { name }),
    ...(user !== undefined && { user }),
    nodes: other.nodes,
    severity: "notice",
    evidence: evidence.filter((sentence) => typeof sentence === "string").filter(Boolean),
    remedy:
      nodes.length > 0
        ? "Ask for whole nodes, with sbatch --exclusive."
        : "Run again once it has ended, or ask for nodes under fewer switches, with sbatch --switches.",
    modelled,
  };
}
