import { sum } from "d3-array";
import { countOf, formatCount, formatDay, formatMinute } from "../core/format";
import { barsAllClear } from "../core/table/bad-rows";
import { packageVersion } from "../jupyter/locations";
import type { Tone } from "../views/alerts/stored";
import { formatConfidence, SYNTHETIC_LABEL } from "../views/shared/captions";
import { toFragment, UNKNOWN_CLUSTER } from "../views/shared/report-page";
import { faultyNodes, openAlerts } from "./alert-table";
import { answerFor, type Answer, type Phrase } from "./answer";
import { markup, table, type Content, type Markup } from "./html";
import { openIncidents } from "./incident-tables";
import { silentNodes, worstNodes, type Linker } from "./node-tables";
import type { Report } from "./pages";
import { countNodes, type ClusterStatus, type MetricStatus } from "./status";
import { whatChanged } from "./what-changed";

const SUGGESTED_NOTE = " The test uses suggested logs, which look back over the whole history.";

/** The answer to "is anything wrong?", in HTML that needs no script. */
export function frontPage(report: Report, link: Linker): Markup {
  const { clusters, plan } = report;
  const { confidence, window } = plan.test;
  return markup`<main id="front">
    <p id="${UNKNOWN_CLUSTER}" class="unknown" role="alert" hidden>This report has no cluster <q></q>.
    It may have been renamed, or left out of this run. Those that it has are listed below.</p>
    ${pageHeader(report, plan.title, clusters, report.alerts, link)}
    ${openAlerts(report, report.alerts, link)}
    ${openIncidents(report, link)}
    <section><h2>Latest status</h2>${statusGrid(report, link)}
    <p class="note">A node is faulty while it has an open fault. It is abnormal when its latest measurement (brutal), or the mean of its
    last ${window} (long-term), lies outside the ${formatConfidence(confidence)} prediction region
    of its own past.${plan.suggestedLogs && SUGGESTED_NOTE}</p></section>
    ${worstNodes(clusters, link)}${silentNodes(clusters, link)}
    ${provenance(report)}</main>`;
}

export function pageHeader(
  { inputs, acknowledgements }: Report,
  title: string,
  clusters: readonly ClusterStatus[],
  found: Report["alerts"],
  link: Linker,
): Markup {
  const facts = [
    ...(clusters.length > 1 ? [countOf(clusters.length, "cluster")] : []),
    countOf(
      sum(clusters, ({ nodes }) => nodes),
      "node",
    ),
    `measured up to ${formatMinute(Math.max(...clusters.map(({ latest }) => latest)))}`,
  ];
  const synthetic = markup`<b class="synthetic">${SYNTHETIC_LABEL}</b> · `;
  return markup`<header><h1>${title}</h1>
    <p class="note">${inputs.history.synthetic && synthetic}${facts.join(" · ")}</p>
    ${banner(answerFor(clusters, found, acknowledgements), whatChanged(clusters, found, link), link)}</header>`;
}

function banner(
  { faults, rest, named, caveat, tone }: Answer,
  changed: Content,
  link: Linker,
): Markup {
  const linked = (phrase: Phrase): Content =>
    typeof phrase === "string" ? phrase : markup`<a href="${link(phrase.to)}">${phrase.text}</a>`;
  const answer =
    faults.length > 0 ? [faults.map(linked), rest && markup` <span>${rest}</span>`] : rest;
  return markup`<div class="banner ${tone}"><p class="answer">${answer}</p>
    ${named.map((phrases) => markup`<p>${phrases.map(linked)}</p>`)}${caveat && markup`<p>${caveat}</p>`}${changed}</div>`;
}

function statusGrid(report: Report, link: Linker): Markup {
  const { clusters } = report;
  const names = [...new Set(clusters.flatMap(({ metrics }) => metrics.map((m) => m.metric.name)))];
  const rows = clusters.map(({ name: cluster, metrics, latest, isSilent }) => [
    markup`<a data-cluster="${toFragment({ cluster })}" href="${link({ cluster })}">${cluster}</a>
      <small>${isSilent && "silent since "}${formatDay(latest)}</small>`,
    ...names.map((name) => {
      const status = metrics.find(({ metric }) => metric.name === name);
      if (!status) return markup`<span class="cell note">not measured</span>`;
      const { text, tone } = describeMetric(report, cluster, status);
      const url = link({ cluster, metric: name });
      return markup`<a class="cell ${tone}" href="${url}"><span class="label">${breakable(name)}</span>${text}</a>`;
    }),
  ]);
  return markup`<div class="grid">${table(["Cluster", ...names.map(breakable)], rows)}</div>`;
}

export function describeMetric(
  report: Report,
  cluster: string,
  status: MetricStatus,
): { text: string; tone: Tone } {
  const { metric, alarms, doubts, unscored, reporting } = status;
  const faulty = faultyNodes(report, cluster, metric.name).length;
  const abnormal = countNodes(alarms.map(({ row }) => row));
  const bad = [
    faulty > 0 && `${formatCount(faulty)} faulty`,
    abnormal > 0 && `${formatCount(abnormal)} abnormal`,
  ].filter(Boolean);
  if (bad.length > 0) return { text: bad.join(", "), tone: "bad" };
  if (doubts.length > 0)
    return { text: `${formatCount(countNodes(doubts))} in doubt`, tone: "unsure" };
  if (unscored < reporting && report.inputs.history.warnings.some(barsAllClear))
    return { text: "not all read", tone: "unsure" };
  if (unscored === 0) return { text: "normal", tone: "good" };
  if (unscored === reporting) return { text: "no verdict", tone: "unsure" };
  return { text: `normal, ${formatCount(unscored)} unscored`, tone: "unsure" };
}

function breakable(name: string): Content {
  return name.split(/(?<=_)/).map((part) => markup`${part}<wbr>`);
}

/** What it takes to make the report again. Nothing here tells when or where it was made. */
function provenance({ inputs, plan }: Report): Markup {
  const { record, warnings } = inputs;
  const { metrics, clusters, singleFile, suggestedLogs } = plan;
  const unrecorded = { changelog: undefined, outliers: undefined, timeoutSeconds: undefined };
  const own = { metrics, clusters, singleFile, suggestedLogs, leastChange: plan.leastChange };
  const all = { ...plan.test, ...plan.reading, ...unrecorded, ...own };
  const options = Object.entries(all)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .sort();
  const rows = record.map(({ role, name, sha256 }) => [
    role,
    name,
    markup`<code class="wraps">${sha256}</code>`,
  ]);
  const warned = markup`<details><summary>${countOf(warnings.length, "warning")} about the inputs</summary>
    <ul>${warnings.map((warning) => markup`<li>${warning}</li>`)}</ul></details>`;
  return markup`<footer><h2>Made from</h2>
    ${table(["Input", "Name", "SHA-256"], rows)}${warnings.length > 0 && warned}
    <p class="note">fleetlens ${packageVersion()} · ${options.join(" · ")}</p></footer>`;
}
