import { countOf, formatCount, formatMinute } from "../core/format";
import { toCsv } from "../core/table/write-csv";
import { describeCoverage } from "../network/health/describe-coverage";
import { fabricPrometheusText } from "../network/told/outlets";
import { isAnyJudged, type FabricStanding, type OpenFinding } from "../network/told/standing";
import {
  bundled,
  describeCables,
  describeHosts,
  describeTrouble,
  HOLD_WORDS,
  hostlistOf,
  itemsOf,
  type Bundle,
} from "../network/told/wording";
import type { FabricFlags } from "./fabric-flags";
import { linesOf, printable } from "./text";
import { writeOut, writeOutSurely } from "./write-out";

export interface OutputFlags extends FabricFlags {
  readonly state?: string;
  readonly all?: true;
  readonly format?: "json" | "csv" | "prometheus";
}

const COLUMNS =
  "alert kind severity node device port id peer peerDevice peerPort peerId hosts evidence remedy acknowledged hold".split(
    " ",
  );

export async function printFabric(standing: FabricStanding, flags: OutputFlags): Promise<void> {
  const { state, format, all = false } = flags;
  if (format === "csv" || format === "prometheus") {
    for (const note of [...describeCoverage(standing), ...standing.notes])
      console.error(`note: ${printable(note)}`);
  }
  let text: string;
  if (format === "json") text = jsonOf(standing);
  else if (format === "csv") text = toCsv(COLUMNS, standing.findings.map(rowOf));
  else if (format === "prometheus") text = fabricPrometheusText(standing);
  else text = linesOf(state === undefined ? summaryOf(standing, flags) : newsOf(standing, all));
  await (state === undefined ? writeOut([text]) : writeOutSurely(text));
}

function jsonOf({
  fabric,
  cables,
  findings,
  accepted,
  events,
  checked,
  notes,
  newNotes,
}: FabricStanding): string {
  const json = {
    fabric,
    cables,
    findings,
    accepted,
    events,
    checked,
    notes: [...new Set([...newNotes, ...notes])],
  };
  // A link is an index into a topology, which a reader of this does not have.
  return `${JSON.stringify(json, (key, value: unknown) => (key === "link" ? undefined : value))}\n`;
}

function rowOf(finding: OpenFinding): object {
  const [end, { node: peer, device: peerDevice, port: peerPort, id: peerId }] = finding.ends;
  const [hosts, acknowledged] = [hostlistOf(finding.hosts), finding.acknowledged !== null];
  return { ...finding, ...end, peer, peerDevice, peerPort, peerId, hosts, acknowledged };
}

function summaryOf(standing: FabricStanding, flags: OutputFlags): string[] {
  const { all: isWhole, before, counters, prometheus, routes } = flags;
  const lacking = Object.entries({ before, counters: counters ?? prometheus, routes })
    .filter(([, given]) => given === undefined)
    .map(([flag]) => `--${flag}`);
  const { findings, notes } = standing;
  const bundles = isWhole ? findings.map((one) => ({ all: [one] })) : bundled(findings);
  const tried = new Set<string>();
  const blocks = bundles.flatMap((bundle: Bundle<OpenFinding>) => {
    const [{ kind, severity, evidence, remedy }, ...others] = bundle.all;
    const lines = [
      others.length > 0 ? `The first: ${evidence}` : evidence,
      describeHosts(bundle.all, isWhole ? Infinity : undefined),
      tried.has(remedy) ? "" : `Try: ${remedy}`,
    ];
    tried.add(remedy);
    const heading = `${severity}: ${kind}, ${describeCables(bundle)}`;
    return ["", heading, ...lines.filter(Boolean).map((line) => `  ${line}`)];
  });
  return [
    headline(standing),
    ...blocks,
    "",
    ...(bundles.length < findings.length ? ["--all lists each finding by itself."] : []),
    ...describeCoverage(standing),
    ...(lacking.length > 0 ? [`To check more, add ${lacking.join(", ")}.`] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

/** Nothing at all if there is no news, so that cron sends no mail. */
function newsOf(standing: FabricStanding, isWhole: boolean): string[] {
  const { fabric, events, notes, newNotes } = standing;
  if (events.length + newNotes.length === 0) return [];
  const items = isWhole ? events.flatMap((one) => itemsOf([one], fabric)) : itemsOf(events, fabric);
  return [
    ...items.map(({ line }) => line),
    ...(items.length > 0 ? [""] : []),
    headline(standing),
    ...(items.length < events.length
      ? ["fleetlens ack --state FILE lists each open finding."]
      : []),
    ...describeCoverage(standing),
    ...[...new Set([...newNotes, ...notes])].map((note) => `Note: ${note}`),
  ];
}

function headline(standing: FabricStanding): string {
  const { fabric, cables, findings, accepted } = standing;
  const faults = findings.filter(({ severity }) => severity === "fault");
  const quiet = faults.filter(({ acknowledged }) => acknowledged).length;
  const notices = findings.length - faults.length;
  const parts = [
    faults.length > 0
      ? countOf(faults.length, "fault") + (quiet > 0 ? ` (${formatCount(quiet)} acknowledged)` : "")
      : isAnyJudged(standing)
        ? "no fault in what was checked"
        : "nothing could be checked",
    notices > 0 && countOf(notices, "notice"),
    accepted.length > 0 && countOf(accepted.length, "accepted finding"),
  ];
  return `${fabric}, ${countOf(cables, "cable")}: ${parts.filter(Boolean).join(", ")}.`;
}

/** A finding of a state, as `fleetlens ack` lists it. */
export function findingLine(finding: OpenFinding): string {
  const { alert, kind, severity, since, hold, acknowledged, accepted } = finding;
  return [
    `${severity} ${alert}: ${kind}, ${describeTrouble(finding)}, since ${formatMinute(+since)}.`,
    hold && HOLD_WORDS[hold],
    acknowledged &&
      `Acknowledged until ${formatMinute(+acknowledged.until)}: ${acknowledged.reason}`,
    accepted !== null && (accepted ? `Accepted: ${accepted}` : "Accepted."),
  ]
    .filter(Boolean)
    .join(" ");
}
