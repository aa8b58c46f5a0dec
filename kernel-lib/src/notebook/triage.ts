import path from "node:path";
import { checkArgument } from "../core/arguments";
import { FleetlensError } from "../core/error";
import { formatCount } from "../core/format";
import {
  checkOptions,
  filledText,
  METRICS_AND_CLUSTERS,
  namesGiven,
  required,
} from "../core/options";
import { resolveSettings, type DetectOptions } from "../fleet/detect/settings";
import {
  aHistory,
  chosenMetrics,
  chosenSeries,
  type History,
  type Metric,
  type Series,
  type Subjects,
} from "../fleet/history/history";
import { checkHistoryOptions, type HistoryOptions } from "../fleet/history/options";
import { openLog } from "../io/fleet/log-file";
import { DEFAULT_LOOK, MOST_OUTPUT_BYTES, MOST_PAGE_ROWS } from "../views/overview/overview";
import { countRows, packHistory } from "../views/shared/fleet/history-codec";
import { pack } from "../views/shared/pack";
import type { Packed } from "../views/shared/view";
import { findingsOf } from "../views/triage/board";
import type { TriagePayload } from "../views/triage/kind";
import { ACT_METHOD, ACTED_NOTICE, actionSchema } from "../views/triage/protocol";
import { fileToWrite, showActing } from "./acting-output";
import { requireKernel } from "./show";
import { TriageLogs } from "./triage-logs";

export interface TriageOptions
  extends
    Subjects,
    Pick<DetectOptions, "window" | "confidence">,
    Pick<HistoryOptions, "timeZone" | "dateOrder" | "encoding"> {
  /** The file that takes changes. It is made by its first entry, if it is not there. */
  readonly changelog: string;
  /** The file that takes outliers, likewise. */
  readonly outliers: string;
  /** The file that takes dismissals. Default: dismissed-incidents.csv, beside the changelog. */
  readonly dismissed?: string;
  /** The metrics in which to look; the first is shown. Default: all of them. */
  readonly metric?: string | readonly string[];
  /** As in `detect`, but 0 by default, so that a logged change clears its own alarms. */
  readonly keep?: number;
}

const aPath = filledText("a file's path");
const logPath = required(aPath);
const OTHER_OPTIONS = ["timeZone", "dateOrder", "encoding", "window", "confidence", "keep"];

/**
 * Shows the incidents beside the overview, and appends those that are accepted to the two logs.
 * Those that are dismissed go to a third file.
 *
 * @example
 * await triage(history, { changelog: "changes.csv", outliers: "outliers.csv" });
 */
export async function triage(history: History, options: TriageOptions): Promise<void> {
  checkArgument("triage", history, aHistory);
  const host = requireKernel("triage");
  checkOptions(options, { changelog: logPath, outliers: logPath, dismissed: aPath }, [
    ...METRICS_AND_CLUSTERS,
    ...OTHER_OPTIONS,
  ]);
  const {
    changelog,
    outliers,
    dismissed = path.join(path.dirname(changelog), "dismissed-incidents.csv"),
    timeZone,
    dateOrder,
    encoding,
    window,
    confidence,
    keep = 0,
  } = options;
  const files = {
    changelog: fileToWrite("triage", "changelog", changelog),
    outliers: fileToWrite("triage", "outliers", outliers),
    dismissed: fileToWrite("triage", "dismissed", dismissed),
  };
  if (files.changelog === files.outliers) {
    throw new FleetlensError("The two logs have different columns. Give each a file of its own.");
  }
  if ([files.changelog, files.outliers].includes(files.dismissed)) {
    throw new FleetlensError(
      "Dismissals do not belong in a log. Give dismissed a file of its own.",
    );
  }
  const reading = { timeZone, dateOrder, encoding };
  checkHistoryOptions(reading);
  const metrics = chosenMetrics(history, options);
  const clusters = namesGiven(options, "cluster");
  const settings = resolveSettings({ metric: metrics[0].name, clusters, window, confidence, keep });
  const measurements = packForPage(history, chosenSeries(history, settings), metrics);

  // A log that cannot take entries is refused now, rather than at the first one.
  await openLog(files.changelog, "changelog", { ...reading, history });
  await openLog(files.outliers, "outliers", { ...reading, history });
  await openLog(files.dismissed, "changelog", { ...reading, history });
  const { measured, findings } = findingsOf({ history: measurements, settings });
  const logs = new TriageLogs(history, { measured, incidents: findings.incidents }, files, reading);
  await logs.read();

  await showActing(host, {
    payload: (endpoint): TriagePayload => ({
      kind: "triage",
      history: measurements,
      decisions: pack(logs.decisions),
      settings,
      look: DEFAULT_LOOK,
      endpoint,
    }),
    method: ACT_METHOD,
    notice: ACTED_NOTICE,
    schema: actionSchema,
    act: (action) => logs.act(action),
  });
}

function packForPage(
  history: History,
  series: readonly Series[],
  metrics: readonly Metric[],
): Packed {
  const rows = countRows(series);
  if (rows <= MOST_PAGE_ROWS) {
    const packed = packHistory({ ...history, changes: [], outliers: [] }, series, metrics);
    if (packed.deflated.length < MOST_OUTPUT_BYTES) return packed;
  }
  throw new FleetlensError(
    `${formatCount(rows)} measurements are too many to triage in a page. Give triage one cluster ` +
      "or fewer metrics, or read a shorter time. findIncidents and suggestLogs have no such limit.",
  );
}
