import * as v from "valibot";
import { FleetlensError } from "../../core/error";
import { parseJson } from "../../network/topology/formats/json";
import type { TextFile } from "../../network/topology/formats/text-file";
import type { JobRow } from "./job-row";

/** From Slurm 23.02 on, a number may be `{ set, number }`, and a state a list. */
const count = v.nullish(
  v.union([
    v.number(),
    v.pipe(
      v.object({ number: v.number() }),
      v.transform(({ number }) => number),
    ),
  ]),
  0,
);
const text = v.nullish(v.string());
const state = v.nullish(v.union([v.string(), v.array(v.string())]));

const common = { job_id: v.number(), nodes: text, name: text };
const ofAccounting = v.object({
  ...common,
  user: text,
  state: v.object({ current: state }),
  time: v.object({ start: count, end: count }),
  array: v.optional(v.object({ job_id: count, task_id: count })),
  het: v.optional(v.object({ job_id: count, job_offset: count })),
});
const ofQueue = v.object({
  ...common,
  user_name: text,
  job_state: state,
  start_time: count,
  end_time: count,
  array_job_id: count,
  array_task_id: count,
  het_job_id: count,
  het_job_offset: count,
});
const asQueue = v.transform(
  ({ user, state, time, array, het, ...job }: v.InferOutput<typeof ofAccounting>) => ({
    ...{ ...job, user_name: user, job_state: state.current },
    ...{ start_time: time.start, end_time: time.end },
    ...{ array_job_id: array?.job_id, array_task_id: array?.task_id },
    ...{ het_job_id: het?.job_id, het_job_offset: het?.job_offset },
  }),
);
const answer = v.object({ jobs: v.array(v.union([v.pipe(ofAccounting, asQueue), ofQueue])) });

/** What squeue, sacct and scontrol print with `--json`. */
export function jsonRows(file: TextFile): JobRow[] {
  const place = { file: file.name };
  const { success, output } = v.safeParse(answer, parseJson(file));
  if (!success) {
    const cause = "This JSON is not a list of jobs as Slurm writes it.";
    throw new FleetlensError(`${cause} Save squeue --json or sacct --json.`, place);
  }
  return output.jobs.map((job) => {
    const rawId = String(job.job_id);
    const task = job.array_job_id ? `${job.array_job_id}_${job.array_task_id}` : undefined;
    const component = job.het_job_id ? `${job.het_job_id}+${job.het_job_offset}` : undefined;
    return {
      place,
      id: task ?? component ?? rawId,
      rawId,
      nodes: job.nodes ?? undefined,
      name: job.name ?? undefined,
      user: job.user_name ?? undefined,
      state: [job.job_state].flat()[0] ?? undefined,
      start: String(job.start_time || ""),
      end: String(job.end_time || ""),
    };
  });
}
