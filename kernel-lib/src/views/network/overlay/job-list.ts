import { FleetlensError, quote } from "../../../core/error";
import { countOf } from "../../../core/format";
import { compressHostlist, expandHostlist } from "../../../core/hostlist";
import type { ScheduledJob } from "../../../diagnose/job/diagnosis";
import { adapterFinder } from "../../../network/routes/attachments";
import type { Topology } from "../../../network/topology/topology";
import { shorten } from "../../shared/text-layout";

/** Where a job's traffic goes. */
export interface JobPaths {
  readonly links: readonly number[];
  /** The shares of its paths that are modelled, and that do not arrive. */
  readonly modelled: number;
  readonly broken: number;
}

export interface ListedJob {
  readonly id: string;
  /** How a menu shows it. */
  readonly label: string;
  readonly nodes: readonly string[];
  /** Kept where the tables that gave them are too large to keep. */
  readonly paths?: JobPaths;
}

const LONGEST_PART = 40;

/** A job that is known only by its nodes goes by their hostlist. */
export const idOf = ({ id, nodes }: ScheduledJob): string => id || compressHostlist(nodes);

export function listJob(job: ScheduledJob): ListedJob {
  const { name, user, nodes } = job;
  const id = idOf(job);
  const parts = [id, name, user].flatMap((part) => (part ? shorten(part, LONGEST_PART) : []));
  return { id, label: [...parts, countOf(nodes.length, "node")].join(" · "), nodes };
}

/** The job with this id, or else one made of the hosts that the text lists. */
export function jobNamed(topology: Topology, jobs: readonly ListedJob[], text: string): ListedJob {
  const known = jobs.find(({ id }) => id === text);
  if (known) return known;
  const nodes = [...new Set(expandHostlist(text))];
  const adaptersOf = adapterFinder(topology);
  if (nodes.some((name) => adaptersOf(name).length > 0)) return listJob({ id: text, nodes });
  const example = topology.nodes.find(({ kind }) => kind === "host");
  throw new FleetlensError(
    `${quote(text)} is neither the id of a listed job nor a list of hosts of ${quote(topology.name)}` +
      `${example ? `, such as ${quote(example.host ?? example.name)}` : ""}.`,
  );
}
