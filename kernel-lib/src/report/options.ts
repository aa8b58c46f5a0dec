import {
  anyText,
  checkValues,
  filledText,
  METRICS_AND_CLUSTERS,
  namesGiven,
  required,
  trueOrFalse,
  wholeFrom,
  type Rules,
} from "../core/options";
import { checkWatchOptions, type WatchOptions } from "../fleet/account/watched";
import {
  LONG_TERM_WINDOW,
  TEST_RULES,
  testSettings,
  type TestSettings,
} from "../fleet/detect/settings";
import type { ReadOptions } from "../io/fleet/read-history";
import { aStateFile } from "../io/outlets/state-file";
import type { Topology } from "../network/topology/topology";

/** The options of `readHistory` apply when the report is given sources, not a history. */
export interface ReportOptions
  extends ReadOptions, Partial<TestSettings>, Pick<WatchOptions, "leastChange"> {
  /** The folder to write in. With `singleFile`, it may be a file that ends in `.html`. */
  readonly out: string;
  /** One HTML file that holds everything, to mail. */
  readonly singleFile?: boolean;
  readonly title?: string;
  /** How many measurements the long-term test averages. Default: 5. */
  readonly window?: number;
  /** A topology, or its path or URL. Clusters that have nodes in it get a 3D view. */
  readonly topology?: Topology | string | URL;
  /** Add the entries of `withSuggestedLogs` to the logs. This looks back over the whole history. */
  readonly suggestedLogs?: boolean;
  /** The file of `fleetlens alerts --state`, to show which alerts are acknowledged. It is only read. */
  readonly state?: string;
}

export interface Plan extends Pick<
  ReportOptions,
  "out" | "metrics" | "clusters" | "topology" | "state" | "leastChange"
> {
  readonly singleFile: boolean;
  readonly suggestedLogs: boolean;
  readonly title: string;
  /** The settings of the long-term test. The brutal one differs only in its window. */
  readonly test: TestSettings;
  /**
   * `cluster` also limits what is read, as it does in `readHistory`. `clusters` does not, since only
   * the others can show that one has gone silent.
   */
  readonly onlyRead?: string;
  /** All the other options, which `readHistory` checks. */
  readonly reading: ReadOptions;
}

const RULES: Rules = {
  out: required(filledText("the path of a folder")),
  singleFile: trueOrFalse,
  suggestedLogs: trueOrFalse,
  state: aStateFile,
  title: anyText,
  window: wholeFrom(2),
};

export function planOf(options: ReportOptions | undefined): Plan {
  checkValues({ ...options }, RULES);
  const given = options as ReportOptions;
  const {
    out,
    topology,
    state,
    leastChange,
    singleFile = false,
    suggestedLogs = false,
    title = "Fleet report",
  } = given;
  checkWatchOptions({ leastChange, better: given.better });
  const own = [
    ...Object.keys({ ...RULES, ...TEST_RULES }),
    ...METRICS_AND_CLUSTERS,
    "topology",
    "leastChange",
  ];
  return {
    ...{ out, topology, state, leastChange, singleFile, suggestedLogs, title },
    metrics: namesGiven(given, "metric"),
    clusters: namesGiven(given, "cluster"),
    onlyRead: given.clusters ? undefined : given.cluster,
    test: testSettings({ ...given, window: given.window ?? LONG_TERM_WINDOW }),
    reading: Object.fromEntries(Object.entries(given).filter(([name]) => !own.includes(name))),
  };
}
