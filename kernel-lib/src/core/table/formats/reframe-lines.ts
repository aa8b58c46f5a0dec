import type { ColumnUse } from "../table";

/** What one line of a ReFrame performance log says. What it does not say is empty. */
export interface Run {
  readonly time: string;
  readonly jobid: string;
  readonly system: string;
  readonly partition: string;
  readonly environment: string;
  readonly test: string;
  readonly nodelist: string;
  /** Its sanity check failed, which leaves no values, or a value missed the test's reference. */
  readonly hasFailed: boolean;
  readonly figures: readonly Figure[];
}

export interface Figure {
  readonly name: string;
  readonly value: string;
  readonly unit: string;
}

/** Gives a line's run, or what is wrong with the line. */
export type LineParser = (cells: readonly string[]) => Run | string;

/** Python's ways of saying that there is nothing. */
function stated(cell = ""): string {
  return /^(?:None|null|<undefined>)$/.test(cell) ? "" : cell;
}

/** `Test on system:partition using env`, or in later releases `Test /hash @system:partition+env`. */
function parseInfo(info: string): Pick<Run, "test" | "system" | "partition" | "environment"> {
  const match =
    / on ([\w.-]+):([\w.-]+) using (\S+)$/.exec(info) ?? / @([\w.-]+):([\w.-]+)\+(\S+)$/.exec(info);
  const [, system = "", partition = "", environment = ""] = match ?? [];
  const test = info.slice(0, match?.index).replace(/ \/[\da-f]{8}$/, "");
  return { test, system, partition, environment };
}

export function isVersion3(cells: readonly string[]): boolean {
  return /^reframe \d/.test(cells.at(1) ?? "") && cells.some((cell) => cell.startsWith("ref="));
}

/** Sites add fields, and put the unit before or after the reference, so fields go by their look. */
export const parseVersion3: LineParser = (cells) => {
  const reference = cells.findIndex((cell) => cell.startsWith("ref="));
  const figure = cells.findLastIndex((cell, index) => index < reference && cell.includes("="));
  if (!isVersion3(cells) || figure < 3 || /^(?:jobid)?=/.test(cells[figure])) {
    return "The line is not like time|reframe 3.x|test|jobid=…|name=value|ref=….";
  }
  const equals = cells[figure].lastIndexOf("=");
  const unit = stated(cells.at(figure + 1 < reference ? figure + 1 : reference + 1));
  return {
    ...parseInfo(cells[2]),
    time: cells[0],
    jobid: stated(cells.find((cell) => cell.startsWith("jobid="))?.slice("jobid=".length)),
    nodelist: "",
    // Version 3 logs a figure before it is judged. Later ones can add the result to such a line.
    hasFailed: cells.some((cell) => /^(?:result=)?fail$/.test(cell)),
    figures: [
      { name: cells[figure].slice(0, equals), value: cells[figure].slice(equals + 1), unit },
    ],
  };
};

export const VERSION_3_USES: readonly ColumnUse[] = [
  { name: "first field", use: "time" },
  { name: "test on system:partition using environment", use: "series key" },
  { name: "jobid=", use: "jobid" },
  { name: "name=value", use: "metric" },
];

export function version4Uses(header: readonly string[]): ColumnUse[] {
  const firstOf = (...names: string[]): string | undefined =>
    names.find((name) => header.includes(name));
  const uses = new Map([
    [firstOf("job_completion_time_unix", "job_completion_time"), "time"],
    [firstOf("name", "display_name", "info", "unique_name"), "series key"],
    ...["info", "job_nodelist", "partition", "environ"].map(
      (name) => [name, "series key"] as const,
    ),
    ["system", "cluster"],
    ["jobid", "jobid"],
    ["result", "failed runs"],
    ["perf_var", "metric name"],
  ]);
  const otherUse = (name: string): string =>
    name.endsWith("_value") ? "metric" : name.endsWith("_unit") ? "unit" : "not read";
  return header.map((name) => ({ name, use: uses.get(name) ?? otherUse(name) }));
}

export function isVersion4Header(cells: readonly string[]): boolean {
  return cells.includes("job_completion_time") && cells.some((cell) => cell.endsWith("_value"));
}

export function version4Parser(header: readonly string[]): LineParser {
  const columns = new Map(header.map((name, column) => [name, column]));
  const names = header.flatMap((name) => /^(.+)_value$/.exec(name)?.[1] ?? []);
  return (cells) => {
    if (cells.length < header.length || cells.slice(header.length).some(Boolean)) {
      return `The line does not have the ${header.length} cells of its header.`;
    }
    const cell = (name: string): string => stated(cells[columns.get(name) ?? -1]);
    const info = parseInfo(cell("info"));
    return {
      // The other time is the writer's local time, often with no zone.
      time: cell("job_completion_time_unix").split(".")[0] || cell("job_completion_time"),
      jobid: cell("jobid"),
      system: cell("system") || info.system,
      partition: cell("partition") || info.partition,
      environment: cell("environ") || info.environment,
      test: cell("name") || cell("display_name") || info.test || cell("unique_name"),
      nodelist: cell("job_nodelist"),
      hasFailed: cell("result") === "fail",
      figures: names.map((name) => ({
        // A log with a line per figure has perf_var, perf_value and perf_unit.
        name: (name === "perf" && cell("perf_var")) || name,
        value: cell(`${name}_value`),
        unit: cell(`${name}_unit`),
      })),
    };
  };
}
