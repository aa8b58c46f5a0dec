import type { ColumnUse } from "../../table";
import { runOf, stated, usesAmong, type Figure, type Run } from "./run";

export type JsonObject = Readonly<Partial<Record<string, unknown>>>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const objectsIn = (value: unknown): JsonObject[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

export function textOf(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item === "string"))
    return value.join(",");
  if (value === undefined) return "";
  return stated(typeof value === "string" ? value.trim() : JSON.stringify(value));
}

/** What reports call these attributes up to version 4.6. */
const OLDER_NAMES = new Map([
  ["environ", "environment"],
  ["job_nodelist", "nodelist"],
]);

/** The run that a report's test case or a log record describes, by keys without `check_`. */
export function runOfJson(attributes: JsonObject): Run {
  const attribute = (name: string): string =>
    textOf(attributes[name] ?? attributes[OLDER_NAMES.get(name) ?? name]);
  return runOf(attribute, figuresOf(attributes));
}

function figuresOf(attributes: JsonObject): Figure[] {
  const figure = (name: unknown, value: unknown, unit: unknown): Figure => ({
    name: textOf(name),
    value: textOf(value),
    unit: textOf(unit),
  });
  const { perf_var, perf_value, perf_unit, perfvalues, perfvars } = attributes;
  // With `perflog_compat`, each variable has a record, and every one of them lists all the others.
  if (textOf(perf_var) !== "") return [figure(perf_var, perf_value, perf_unit)];
  if (!isObject(perfvalues))
    return objectsIn(perfvars).map(({ name, value, unit }) => figure(name, value, unit));
  // As `system:partition:name`, with the value, the reference, two thresholds and the unit.
  return Object.entries(perfvalues).map(([key, parts]) =>
    Array.isArray(parts)
      ? figure(key.split(":").at(-1), parts[0], parts[4])
      : figure(key.split(":").at(-1), parts, ""),
  );
}

const FIGURE_USES = new Map([
  ["perfvalues", "metric"],
  ["perfvars", "metric"],
  ["perf_value", "metric"],
  ["perf_var", "metric name"],
  ["perf_unit", "unit"],
  ...[...OLDER_NAMES.values()].map((name) => [name, "series key"] as const),
]);

export function usesOfKeys(keys: ReadonlySet<string>, prefix = ""): ColumnUse[] {
  const uses = usesAmong([...keys]);
  return Array.from(keys, (key) => ({
    name: prefix + key,
    use: uses.get(key) ?? FIGURE_USES.get(key) ?? "not read",
  }));
}
