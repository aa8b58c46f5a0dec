import { max, min } from "d3-array";
import { FleetlensError } from "../../core/error";
import { compareNaturally, listNames } from "../../core/names";
import type { ScheduledJob } from "./diagnosis";

/** As Slurm writes it: `4711`, an array's task `4711_3`, or a component `4711+1`. */
export const isJobId = (text: string): boolean => /^\d+(?:[_+]\d+)?$/.test(text);

/** The id of a heterogeneous job stands for all of its components, since they run as one. */
export function findJob(jobs: readonly ScheduledJob[], id: string): ScheduledJob | undefined {
  const components = jobs.filter((job) => job.id.startsWith(`${id}+`));
  if (components.length > 0) return joined(id, components);
  const tasks = jobs.filter((job) => job.id.startsWith(`${id}_`));
  if (tasks.length > 1) {
    const names = listNames(tasks.map((task) => task.id).sort(compareNaturally));
    throw new FleetlensError(`Job ${id} is an array. Give one of its tasks: ${names}.`);
  }
  return jobs.find((job) => job.id === id || job.rawId === id) ?? tasks.at(0);
}

function joined(id: string, components: readonly ScheduledJob[]): ScheduledJob {
  const hasEnded = components.every(({ end }) => end);
  return {
    ...components[0],
    id,
    nodes: [...new Set(components.flatMap(({ nodes }) => nodes))],
    start: min(components, ({ start }) => start),
    end: hasEnded ? max(components, ({ end }) => end) : undefined,
  };
}

/** Whether another entry of the scheduler's is this job, or a part of it. */
export function isSameJob(job: ScheduledJob, other: ScheduledJob): boolean {
  if (job.id !== "") return other.id.split("+")[0] === job.id.split("+")[0];
  const nodes = new Set(job.nodes);
  return other.nodes.length === nodes.size && other.nodes.every((node) => nodes.has(node));
}
