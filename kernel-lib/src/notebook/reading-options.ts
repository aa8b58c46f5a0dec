import { FleetlensError, quote } from "../core/error";
import { anyText, arrayOfNames, checkOptions, trueOrFalse } from "../core/options";
import { checkReadOptions, type ReadOptions } from "../io/fleet/read-history";

const LISTS = ["series", "tags", "ignoreColumns"] as const;
const PAIRS = ["columns", "units", "better"] as const;
const TEXTS = [
  "since",
  "until",
  "timeZone",
  "dateOrder",
  "decimalMark",
  "encoding",
  "sheet",
  "defaultCluster",
  "defaultNode",
  "columnPerNode",
] as const;

/** Options of `readHistory` in the types that `fleetlens run -p` can set. Empty means the default. */
export interface ReadingParameters {
  readonly series?: readonly string[];
  readonly tags?: readonly string[];
  readonly ignoreColumns?: readonly string[];
  /** Such as `["node=machine"]`. */
  readonly columns?: readonly string[];
  /** Such as `["power=W"]`. */
  readonly units?: readonly string[];
  /** Such as `["latency=lower"]`. */
  readonly better?: readonly string[];
  readonly since?: string;
  readonly until?: string;
  readonly timeZone?: string;
  readonly dateOrder?: string;
  readonly decimalMark?: string;
  readonly encoding?: string;
  readonly sheet?: string;
  readonly defaultCluster?: string;
  readonly defaultNode?: string;
  readonly columnPerNode?: string;
  readonly skipBadRows?: boolean;
}

const RULES = {
  ...Object.fromEntries([...LISTS, ...PAIRS].map((name) => [name, arrayOfNames])),
  ...Object.fromEntries(TEXTS.map((name) => [name, anyText])),
  skipBadRows: trueOrFalse,
};

/**
 * Turns the parameters of a notebook into options of `readHistory`.
 *
 * @example
 * await readHistory(data, readingOptions({ tags: ["driver"], columns: ["node=machine"], timeZone: "" }));
 */
export function readingOptions(parameters: ReadingParameters): ReadOptions {
  checkOptions(parameters, RULES);
  const options: Record<string, unknown> = parameters.skipBadRows ? { skipBadRows: true } : {};
  for (const name of [...LISTS, ...TEXTS])
    if (parameters[name]?.length) options[name] = parameters[name];
  for (const name of PAIRS) {
    const pairs = (parameters[name] ?? []).map((pair) => splitPair(name, pair));
    if (pairs.length > 0) options[name] = Object.fromEntries(pairs);
  }
  checkReadOptions(options);
  return options;
}

function splitPair(parameter: string, pair: string): [name: string, value: string] {
  const equals = pair.indexOf("=");
  if (equals > 0) return [pair.slice(0, equals).trim(), pair.slice(equals + 1).trim()];
  throw new FleetlensError(
    `Each of ${parameter} needs a name, "=" and a value, unlike ${quote(pair)}.`,
  );
}
