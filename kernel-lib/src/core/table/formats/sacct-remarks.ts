import { quote } from "../../error";
import { countOf, formatCount } from "../../format";
import { USAGE } from "./sacct-fields";
import { idOf, tellsSteps, type JobList } from "./sacct-jobs";

/** What may make a result mean less than it seems to. `needed` are the fields that should have values. */
export function remarksOn(
  { fields: all, list: { jobs } }: { readonly fields: readonly string[]; readonly list: JobList },
  fields: readonly string[],
  needed: readonly string[],
  unmeasured: ReadonlyMap<string, number>,
): string[] {
  const counts = [...unmeasured].map(([why, count]) => `${formatCount(count)} ${why}`);
  const cutName = jobs.find(({ name }) => name.endsWith("+") && !name.endsWith("++"))?.name;
  const shaky = jobs.filter(({ failure, hasFailedStep }) => !failure && hasFailedStep);
  const isPlaced = jobs.some((job) => job.fields("NodeList") !== undefined);
  const mayHaveSteps = !all.includes("JobName") || jobs.some(({ stepCount }) => stepCount > 0);
  const completed = jobs.filter(({ failure }) => !failure);
  const empty = needed.filter(
    (field) =>
      USAGE.has(field) && all.includes(field) && !completed.some(({ usage }) => usage.has(field)),
  );
  return [
    completed.length > 0 &&
      empty.length > 0 &&
      `No job has a value for ${empty.join(" or ")}. sacct prints 0 for what Slurm does not gather, and memory and I/O only for steps, which -X leaves out.`,
    !tellsSteps(all) &&
      mayHaveSteps &&
      "There is no JobID, so a step may be read as a job. Add JobID to sacct's --format.",
    counts.length > 0 && `Left out the jobs that did not run to their end: ${counts.join(", ")}.`,
    jobs.length > 0 &&
      !isPlaced &&
      "There is no NodeList, so each job is a measurement of its name. Add NodeList to sacct's --format to judge nodes.",
    !fields.includes("State") &&
      "There is no State, so a job that was cancelled or has not ended may be read as one that completed. Add State to sacct's --format.",
    cutName !== undefined &&
      `The job name ${quote(cutName)} may be cut short, and names that start alike then share a series. Give sacct --parsable2.`,
    shaky.length > 0 &&
      `A step failed in ${countOf(shaky.length, "job")} that Slurm calls completed, such as ${quote(idOf(shaky[0].fields) ?? shaky[0].name)}. They count as completed.`,
  ].filter((remark) => remark !== false);
}
