import { formatCount, formatDay } from "../core/format";
import { locate } from "../diagnose/locate";
import { describeNodes } from "../fleet/account/wording";
import { describeChanges, describeGroup, statusOf } from "../fleet/incidents/describe";
import type { Incident } from "../fleet/incidents/incident";
import { openByAge, RECENT_DAYS } from "../fleet/incidents/recent";
import { markup, type Content, type Markup } from "./html";
import { foldedTable, type Linker } from "./node-tables";
import type { Report } from "./pages";

const UNFOLDED = { recent: 10, earlier: 3, groups: 3 };

/** The incidents that the logs do not explain, the recent ones apart and first. */
export function openIncidents(report: Report, link: Linker): Markup {
  const { incidents, incidentNotes, clusters, mapped } = report;
  const { recent, earlier } = openByAge(
    incidents,
    new Map(clusters.map(({ name, latest }) => [name, latest])),
  );
  const open = recent.length + earlier.length;
  const headings = ["Nodes", "Kind", "Change", ...(mapped.size > 0 ? ["Where"] : [])];
  const listed = (title: string, group: Incident[], unfolded: number): Content => {
    const rows = group.map((incident) => incidentCells(report, incident, link));
    return rows.length > 0 && foldedTable([title, ...headings], rows, unfolded);
  };
  return markup`<section class="incidents"><h2>Open incidents</h2>
    <p class="note">${formatCount(recent.length)} provisional or in the last ${RECENT_DAYS} days, and
    ${formatCount(earlier.length)} earlier, by impact.
    ${incidents.length > open && `The logs explain ${formatCount(incidents.length - open)} more.`}</p>
    ${incidentNotes.map((note) => markup`<p class="note">Left out of ${note}</p>`)}
    ${listed("Recent", recent, UNFOLDED.recent)}${listed("Earlier", earlier, UNFOLDED.earlier)}${groupTable(report, link)}</section>`;
}

function groupTable({ groups }: Report, link: Linker): Content {
  const rows = groups.map((group) => {
    const { cluster, metric, nodes } = group;
    const url = link({ cluster, metric, node: nodes[0] });
    return [markup`<a class="wraps" href="${url}">${cluster}, ${describeGroup(group)}</a>`];
  });
  return rows.length > 0 && foldedTable(["Groups at a level of their own"], rows, UNFOLDED.groups);
}

function incidentCells({ inputs, mapped }: Report, incident: Incident, link: Linker): Content[] {
  const { cluster, nodes, metrics, time, provisional } = incident;
  const url = link({ cluster, metric: metrics[0].name, node: nodes[0] });
  const topology = mapped.has(cluster) ? inputs.topology : undefined;
  const wrapped = (text: Content): Markup => markup`<span class="wraps">${text}</span>`;
  return [
    formatDay(time.getTime()),
    markup`<a class="wraps" href="${url}">${cluster}, ${describeNodes(incident)}</a>`,
    provisional ? markup`<b class="unsure">${statusOf(incident)}</b>` : statusOf(incident),
    wrapped(describeChanges(incident)),
    ...(mapped.size > 0 ? [wrapped(topology && locate(incident, topology)?.description)] : []),
  ];
}
