import { FleetlensError, type Place } from "../../error";
import { JobList, type Fields } from "./sacct-jobs";
import { tableOfJobs } from "./sacct-table";
import type { ToolFormat } from "./tool-format";
import { wholeJson } from "./whole-json";

/** The part of a JSON value at a path such as `time.start`. */
function at(value: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((part, key) => (part as Record<string, unknown> | null | undefined)?.[key], value);
}

/** From Slurm 23.02 on, a number may be `{ set, number }`, and a state a list. */
function textAt(value: unknown, path: string): string {
  const [found] = [at(value, path)].flat();
  const plain = at(found, "set") === false ? undefined : (at(found, "number") ?? found);
  return typeof plain === "string" || typeof plain === "number" ? String(plain) : "";
}

function listAt(value: unknown, path: string): unknown[] {
  const found = at(value, path);
  return Array.isArray(found) ? found : [];
}

function resource(value: unknown, path: string, type: string): string {
  const count = textAt(
    listAt(value, path).find((one) => at(one, "type") === type),
    "count",
  );
  // Slurm's own marks for "no value" are negative, or near 2⁶⁴.
  return Number(count) >= 0 && Number.isSafeInteger(Number(count)) ? count : "";
}

function idOf(job: unknown): string {
  const [array, het] = [textAt(job, "array.job_id"), textAt(job, "het.job_id")];
  if (Number(array) > 0) return `${array}_${textAt(job, "array.task_id")}`;
  return Number(het) > 0 ? `${het}+${textAt(job, "het.job_offset") || 0}` : textAt(job, "job_id");
}

type Readers = Readonly<Record<string, ((record: unknown) => string) | undefined>>;

const OF_JOB: Readers = {
  JobID: idOf,
  JobName: (job) => textAt(job, "name"),
  Cluster: (job) => textAt(job, "cluster"),
  Partition: (job) => textAt(job, "partition"),
  User: (job) => textAt(job, "user"),
  Account: (job) => textAt(job, "account"),
  State: (job) => textAt(job, "state.current"),
  Start: (job) => textAt(job, "time.start").replace(/^0$/, ""),
  NodeList: (job) => textAt(job, "nodes"),
  AllocCPUS: (job) => resource(job, "tres.allocated", "cpu"),
  Elapsed: (job) => `${textAt(job, "time.elapsed") || 0}s`,
  ConsumedEnergy: (job) => resource(job, "tres.allocated", "energy"),
  MaxRSS: () => "",
};
const OF_STEP: Readers = {
  State: (step) => textAt(step, "state"),
  // The JSON files what a step used under "requested".
  MaxRSS: (step) => resource(step, "tres.requested.max", "mem"),
};

const fieldsOf =
  (readers: Readers, record: unknown): Fields =>
  (field) =>
    readers[field]?.(record);

const placeIn =
  (file: string) =>
  (position: number): Place => ({ file: `${file}, job ${position}` });

/** What `sacct --json` prints. */
export const sacctJson: ToolFormat = {
  recognises: (start) =>
    /^\s*\{/.test(start) && /"jobs"\s*:\s*\[/.test(start) && start.includes('"allocation_nodes"'),
  open: (file, layout, options) =>
    wholeJson(file, (document) => {
      const records = listAt(document, "jobs").map((job, index) => ({
        position: index + 1,
        fields: fieldsOf(OF_JOB, job),
        steps: listAt(job, "steps").map((step) => fieldsOf(OF_STEP, step)),
      }));
      if (records.length === 0)
        throw new FleetlensError("This JSON has no list of jobs. Save sacct --json.", { file });
      const list = new JobList(options);
      for (const record of records) list.add(record);
      const accounts = { file, list, fields: Object.keys(OF_JOB), placeAt: placeIn(file) };
      return tableOfJobs({ ...accounts, origin: { format: "sacct JSON" } }, layout, options);
    }),
};
