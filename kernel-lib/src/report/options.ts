import { badOption } from "../core/table/options";
import {
  LONG_TERM_WINDOW,
  resolveSettings,
  wholeNumber,
  type DetectOptions,
  type Settings,
} from "../fleet/detect/settings";
import type { ReadOptions } from "../io/fleet/read-history";
import type { Topology } from "../network/topology/topology";

/** The options of `readHistory` apply when the report is given sources, not a history. */
export interface ReportOptions
  extends ReadOptions, Omit<DetectOptions, "metric" | "cluster" | "window"> {
  /** The folder to write in. With `singleFile`, it may be a file that ends in `.html`. */
  readonly out: string;
  /** One HTML file that holds everything, to mail. */
  readonly singleFile?: boolean;
  readonly title?: string;
  /** Default: every metric. */
  readonly metrics?: readonly string[];
  /** Default: every cluster. */
  readonly clusters?: readonly string[];
  /** How many measurements the long-term test averages. Default: 5. */
  readonly window?: number;
  /** A topology, or its path or URL. Clusters that have nodes in it get a 3D view. */
  readonly topology?: Topology | string | URL;
  /** Add the entries of `withSuggestedLogs` to the logs. This looks back over the whole history. */
  readonly suggestedLogs?: boolean;
}

/** The settings of the long-term test. The brutal one differs only in its window. */
export type TestSettings = Omit<Settings, "metrics" | "cluster">;

export interface Plan extends Pick<ReportOptions, "out" | "metrics" | "clusters" | "topology"> {
  readonly singleFile: boolean;
  readonly suggestedLogs: boolean;
  readonly title: string;
  readonly test: TestSettings;
  /** All the other options, which `readHistory` checks. */
  readonly reading: ReadOptions;
}

export function planOf(options: Partial<ReportOptions> = {}): Plan {
  const { out, singleFile = false, title = "Fleet report", topology, ...others } = options;
  const { metrics, clusters, window = LONG_TERM_WINDOW, suggestedLogs = false, ...rest } = others;
  const { confidence, minHistory, keep, distribution, sdFloor, ...reading } = rest;
  if (typeof out !== "string" || out === "") throw badOption("out", out, "the path of a folder");
  for (const [name, value] of Object.entries({ singleFile, suggestedLogs })) {
    if (typeof value !== "boolean") throw badOption(name, value, "true or false");
  }
  if (typeof title !== "string") throw badOption("title", title, "text");
  for (const [name, names] of Object.entries({ metrics, clusters })) {
    if (names !== undefined && !isNameList(names))
      throw badOption(name, names, "an array of names");
  }
  const given = { confidence, minHistory, keep, distribution, sdFloor };
  const settings = resolveSettings({ ...given, metric: "any" });
  const test = {
    confidence: settings.confidence,
    window: wholeNumber("window", window, 2),
    minHistory: settings.minHistory,
    keep: settings.keep,
    distribution: settings.distribution,
    sdFloor: settings.sdFloor,
  };
  return { out, singleFile, suggestedLogs, title, metrics, clusters, topology, test, reading };
}

function isNameList(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every((v) => typeof v === "string");
}
