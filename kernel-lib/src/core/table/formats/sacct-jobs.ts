import { FleetlensError, quote } from "../../error";
import { countHostlist, expandHostlist, MOST_NODES_CREDITED } from "../../hostlist";
import { joinKey } from "../../names";
import { ADVISED_COMMAND, COUNT, hasFailed, NOTHING, stateIn, USAGE } from "./sacct-fields";
import type { FormatOptions } from "./tool-format";

/** What sacct says of a job or a step, by field. A field that was not printed is undefined. */
export type Fields = (field: string) => string | undefined;

export interface JobRecord {
  readonly position: number;
  readonly fields: Fields;
  readonly steps: Fields[];
}

/** A job that ran to its end, well or not. */
export interface EndedJob extends Omit<JobRecord, "steps"> {
  readonly stepCount: number;
  readonly hasFailedStep: boolean;
  /** Empty if it is a measurement of its name instead. */
  readonly nodes: readonly string[];
  readonly name: string;
  /** What tells its series from the others of its name. */
  readonly size: readonly string[];
  /** Empty if it completed. */
  readonly failure: string;
  readonly usage: ReadonlyMap<string, number>;
}

export const SAVE_AGAIN: string = `Save it again with ${ADVISED_COMMAND}.`;

export const idOf = (fields: Fields): string | undefined => fields("JobID") ?? fields("JobIDRaw");

/** Only a job has these. */
const OF_JOBS = ["Partition", "User", "UID", "QOS", "Timelimit", "ReqTRES"];

export const tellsSteps = (fields: readonly string[]): boolean =>
  ["JobID", "JobIDRaw", ...OF_JOBS].some((field) => fields.includes(field));

/** Undefined if a narrow column has cut off what would tell. */
export function isStep(fields: Fields): boolean | undefined {
  const ids = [fields("JobID"), fields("JobIDRaw")].filter((id) => id !== undefined);
  if (ids.some((id) => id.includes("."))) return true;
  if (ids.some((id) => !id.endsWith("+") || id.includes("["))) return false;
  const own = OF_JOBS.map(fields).find((text) => text !== undefined);
  if (own !== undefined) return own === "";
  if (/^(?:batch|extern)$/.test(fields("JobName") ?? "")) return true;
  return ids.length === 0 ? false : undefined;
}

/** Sorts jobs as they are read, so that their steps need not be kept. */
export class JobList {
  readonly jobs: EndedJob[] = [];
  /** For each job that is no measurement, a word for why. */
  readonly unmeasured: string[] = [];
  readonly damaged: { cause: string; position: number }[] = [];
  private readonly creditsNodes: boolean;

  constructor({ ignoreColumns }: FormatOptions) {
    this.creditsNodes = !ignoreColumns?.includes("NodeList");
  }

  get length(): number {
    return this.jobs.length + this.unmeasured.length + this.damaged.length;
  }

  add(record: JobRecord): void {
    try {
      const job = endedJob(record, this.creditsNodes);
      if (typeof job === "string") this.unmeasured.push(job);
      else this.jobs.push(job);
    } catch (error) {
      if (!(error instanceof FleetlensError)) throw error;
      this.damaged.push({ cause: error.message, position: record.position });
    }
  }
}

/** The job's state, or the likeliest one where that was not printed. */
function stateOf(fields: Fields): string {
  const text = fields("State");
  if (text !== undefined) {
    const state = stateIn(text);
    if (state) return state;
    throw new FleetlensError(`${quote(text)} is not a state of a job. ${SAVE_AGAIN}`);
  }
  const lacks = (field: string): boolean => NOTHING.test(fields(field) ?? "?");
  if (lacks("NodeList") || lacks("Start")) return "PENDING";
  if (lacks("End")) return "RUNNING";
  return /[1-9]/.test(fields("ExitCode") ?? "") ? "FAILED" : "COMPLETED";
}

/** The job as a measurement, or a word for why it is none. Throws if a cell is damaged. */
function endedJob(record: JobRecord, creditsNodes: boolean): EndedJob | string {
  const { fields, position, steps } = record;
  const state = stateOf(fields);
  if (state !== "COMPLETED" && !hasFailed(state)) return state.toLowerCase();
  const hostlist = fields("NodeList");
  if (NOTHING.test(hostlist ?? "?") || NOTHING.test(fields("Start") ?? "?")) return "never started";
  if (creditsNodes && hostlist?.endsWith("+"))
    throw new FleetlensError(`The nodes ${quote(hostlist)} are cut short. ${SAVE_AGAIN}`);

  const stated = (...names: string[]): number =>
    COUNT.parse(names.map(fields).find((text) => text !== undefined) ?? "");
  const isWhole = hostlist !== undefined && !hostlist.endsWith("+");
  const count = isWhole ? countHostlist(hostlist) : stated("NNodes", "AllocNodes");
  const cpus = stated("AllocCPUS", "NCPUS");
  const component = /^\d+\+(\d+)$/.exec(fields("JobID") ?? "")?.[1];
  const isCredited = isWhole && creditsNodes && count <= MOST_NODES_CREDITED;
  return {
    position,
    fields,
    stepCount: steps.length,
    hasFailedStep: steps.some((step) => hasFailed(stateIn(step("State") ?? ""))),
    nodes: isCredited ? [...new Set(expandHostlist(hostlist))] : [],
    name: fields("JobName") ?? "",
    size: [
      component === undefined ? "" : `component ${component}`,
      count > 1 ? `${count} nodes` : "",
      cpus > 1 ? `${cpus} CPUs` : "",
    ].filter(Boolean),
    failure: state === "COMPLETED" ? "" : state,
    // How long a job took to fail says nothing of how fast its nodes are.
    usage: state === "COMPLETED" ? usageOf(record) : new Map(),
  };
}

/** The series of a job, beside its node. */
export function partOf({ nodes, name, size }: EndedJob): string {
  return joinKey([nodes.length > 0 ? name : "", ...size].filter(Boolean));
}

/** The job's own figure or, as memory and I/O are recorded only by step, the largest of its steps. */
function usageOf({ fields, steps }: JobRecord): Map<string, number> {
  const usage = new Map<string, number>();
  for (const [field, quantity] of USAGE) {
    if (fields(field) === undefined) continue;
    const valuesIn = (one: Fields): number[] => {
      const text = one(field) ?? "";
      if (NOTHING.test(text) || text === "INVALID") return [];
      const value = quantity.parse(text);
      if (!Number.isNaN(value)) return value === 0 && quantity.isZeroUnknown ? [] : [value];
      const cause = text.endsWith("+") ? "is cut short" : "is not as sacct prints it";
      throw new FleetlensError(`The ${field} ${quote(text)} ${cause}. ${SAVE_AGAIN}`);
    };
    const own = valuesIn(fields);
    const values = own.length > 0 ? own : steps.flatMap(valuesIn);
    if (values.length > 0)
      usage.set(
        field,
        values.reduce((a, b) => Math.max(a, b)),
      );
  }
  return usage;
}
