import { countOf, formatCount, formatMinute } from "../core/format";
import { barsAllClear, NOT_ALL_READ } from "../core/table/bad-rows";
import { describeNodes } from "../fleet/account/wording";
import { describeAlert } from "../fleet/alerts/describe";
import { drainList, type DrainOptions } from "../fleet/outlets/drain-list";
import { itemsOf, SYNTHETIC } from "../fleet/outlets/news";
import { prometheusText } from "../fleet/outlets/prometheus";
import type { ClusterStanding, OpenAlert, Standing } from "../fleet/told/standing";
import { teller } from "./histories";
import { linesOf } from "./text";
import { writeOut, writeOutSurely } from "./write-out";

interface OutputFlags extends DrainOptions {
  readonly state?: string;
  readonly format?: "json" | "hostlist" | "prometheus";
}

const METRICS_NAMED = 6;

export async function printStanding(standing: Standing, flags: OutputFlags): Promise<void> {
  const { state, format, hostName } = flags;
  const tell = teller();
  if (format && standing.synthetic) tell("note", SYNTHETIC);
  if (format === "hostlist" || format === "prometheus")
    for (const note of standing.notes) tell("note", note);
  let text: string;
  if (format === "hostlist") {
    const { hostlist, leftOut } = drainList(standing, { hostName });
    for (const note of leftOut) tell("note", note);
    if (!hostlist) tell("note", "There is no node to drain.");
    text = hostlist && `${hostlist}\n`;
  } else if (format === "prometheus") text = prometheusText(standing);
  else if (format === "json") text = jsonOf(standing);
  else text = linesOf(state === undefined ? summaryOf(standing) : newsOf(standing));
  await (state === undefined ? writeOut([text]) : writeOutSurely(text));
}

function jsonOf({ events, open, clusters, notes, synthetic }: Standing): string {
  const described = open.map((alert) => ({ ...alert, description: describeAlert(alert) }));
  return `${JSON.stringify({ events, open: described, clusters, notes, synthetic }, null, 2)}\n`;
}

function summaryOf(standing: Standing): string[] {
  const { open, events, notes, synthetic } = standing;
  const past = new Set(events.map(({ alert }) => alert)).size - open.length;
  const blocks = open.flatMap((alert) => ["", openLine(alert), `  ${alert.reason}`]);
  return [
    ...(synthetic ? [SYNTHETIC] : []),
    headline(standing),
    ...blocks,
    "",
    ...standing.clusters.map(coverageLine),
    ...(past > 0 ? [`Resolved earlier: ${countOf(past, "alert")}. --format json has them.`] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

/** Nothing at all if there is no news, so that cron sends no mail. */
function newsOf(standing: Standing): string[] {
  const { events, open, clusters, notes, newNotes, synthetic } = standing;
  if (events.length + newNotes.length === 0) return [];
  return [
    ...(synthetic ? [SYNTHETIC] : []),
    ...itemsOf(events, open).map(({ line }) => line),
    ...(events.length > 0 ? [""] : []),
    headline(standing),
    ...clusters.map(coverageLine),
    ...[...new Set([...newNotes, ...notes])].map((note) => `Note: ${note}`),
  ];
}

function headline({ open, clusters, notes }: Standing): string {
  const faults = open.filter(({ severity }) => severity === "fault");
  const quiet = faults.filter(({ acknowledged }) => acknowledged).length;
  const notices = open.length - faults.length;
  const rest = notices > 0 ? `, and ${countOf(notices, "notice")}` : "";
  if (faults.length > 0) {
    const acknowledged = quiet > 0 ? ` (${quiet} acknowledged)` : "";
    return `Open now: ${countOf(faults.length, "fault")}${acknowledged}${rest}.`;
  }
  if (clusters.every(({ judged }) => judged === 0)) return "No node could be judged yet.";
  const caveat = notes.some(barsAllClear) ? ` ${NOT_ALL_READ}` : "";
  return `Open now: no fault in what was judged${rest}.${caveat}`;
}

export function openLine(alert: OpenAlert): string {
  const { severity, cluster, place, acknowledged, acknowledgedNodes: nodes } = alert;
  const where = place ? ` Where: ${place}.` : "";
  const quiet = acknowledged
    ? ` Acknowledged until ${formatMinute(+acknowledged.until)}: ${acknowledged.reason}`
    : nodes.length > 0
      ? ` Acknowledged for ${describeNodes({ nodes })} only.`
      : "";
  return `${severity} ${alert.alert} on ${cluster}, ${describeAlert(alert)}.${where}${quiet}`;
}

function coverageLine({ cluster, nodes, judged, metrics, latest }: ClusterStanding): string {
  if (nodes === 0) return `${cluster}: nothing was read.`;
  const what = metrics.length > METRICS_NAMED ? `${metrics.length} metrics` : metrics.join(", ");
  return `${cluster}: judged ${formatCount(judged)} of ${countOf(nodes, "node")} on ${what}, up to ${formatMinute(+latest)}.`;
}
