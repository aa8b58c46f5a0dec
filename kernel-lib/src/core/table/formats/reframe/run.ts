import { fromEpoch, parseTime } from "../../../time/parse";
import { DAY, type Zone } from "../../../time/zones";

/** One run of a ReFrame test, from any of its formats. What the source does not say is empty. */
export interface Run {
  readonly time: string;
  readonly jobid: string;
  readonly system: string;
  readonly partition: string;
  readonly environment: string;
  readonly test: string;
  readonly nodelist: string;
  /** Why it failed. One that crashed has no values, and often no figures at all. */
  readonly failure: string;
  readonly figures: readonly Figure[];
}

export interface Figure {
  readonly name: string;
  readonly value: string;
  readonly unit: string;
}

export function timeOf({ time }: Run, zone: Zone): number {
  return /^[\d.]+$/.test(time) ? fromEpoch(Number(time)) : parseTime(time, zone).dmy;
}

export const testOf = ({ system, test }: Run): string => `${system}\n${test}`;
/** A test on one partition and in one environment. */
export const caseOf = (run: Run): string => `${testOf(run)}\n${run.partition}\n${run.environment}`;

/** A test that has not run for so long, while others have, is taken to be retired. */
export const RETIRED_AFTER_MS: number = 30 * DAY;

/** Gives an attribute of the test by ReFrame's name for it, without `check_`. */
export type Attributes = (name: string) => string;

/** Where a source has several, the first is taken. Only the first is sure to name its zone. */
export const TIME_NAMES: readonly string[] = [
  "job_completion_time_unix",
  "job_completion_time",
  "asctime",
];
export const TEST_NAMES: readonly string[] = [
  "name",
  "display_name",
  "info",
  "unique_name",
  "short_name",
];

const USES = new Map([
  ...["info", "job_nodelist", "partition", "environ"].map((name) => [name, "series key"] as const),
  ["system", "cluster"],
  ["jobid", "jobid"],
  ["result", "failed runs"],
  ["fail_phase", "failed runs"],
]);

/** What `runOf` makes of each of these attributes. Those that it does not read are absent. */
export function usesAmong(names: readonly string[]): Map<string, string> {
  const uses = new Map([...USES].filter(([name]) => names.includes(name)));
  const time = TIME_NAMES.find((name) => names.includes(name));
  const test = TEST_NAMES.find((name) => names.includes(name));
  if (time) uses.set(time, "time");
  if (test) uses.set(test, "series key");
  return uses;
}

export function runOf(attribute: Attributes, figures: readonly Figure[]): Run {
  const info = parseInfo(attribute("info"));
  // Older reports give the partition as part of the system.
  const [system, partition = ""] = attribute("system").split(":");
  const names = TEST_NAMES.map((name) => (name === "info" ? info.test : attribute(name)));
  return {
    time:
      attribute("job_completion_time_unix").replace(/[.,]\d*$/, "") ||
      attribute("job_completion_time") ||
      attribute("asctime"),
    jobid: attribute("jobid"),
    system: system || info.system,
    partition: attribute("partition") || partition || info.partition,
    environment: attribute("environ") || info.environment,
    test: names.find(Boolean) ?? "",
    nodelist: attribute("job_nodelist"),
    failure: failureOf(attribute("result"), attribute("fail_phase")),
    figures: figures.filter(({ name }) => name !== ""),
  };
}

/** ReFrame's own reason is left out, since it may quote a command line or its output. */
function failureOf(result: string, phase: string): string {
  if (result === "fail_deps") return "a test that it depends on failed";
  if (result !== "fail" && result !== "failure") return "";
  return /^\w+$/.test(phase) ? `in ReFrame's ${phase} phase` : "ReFrame's result is fail";
}

/** Python's ways of saying that there is nothing. */
export function stated(cell = ""): string {
  return /^(?:None|null|<undefined>)$/.test(cell) ? "" : cell;
}

const INFO = / (?:on ([\w.-]+):([\w.-]+) using |@([\w.-]+):([\w.-]+)\+)(\S+)$/;

export const isInfo = (text: string): boolean => INFO.test(text);

/** `Test on system:partition using env`, or in later releases `Test /hash @system:partition+env`. */
function parseInfo(info: string): Pick<Run, "test" | "system" | "partition" | "environment"> {
  const match = INFO.exec(info);
  return {
    test: info.slice(0, match?.index).replace(/ \/[\da-f]{8}$/, ""),
    system: match?.at(1) ?? match?.at(3) ?? "",
    partition: match?.at(2) ?? match?.at(4) ?? "",
    environment: match?.at(5) ?? "",
  };
}
