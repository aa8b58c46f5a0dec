import { formatDay, formatNumber, withUnit } from "../core/format";
import { describeNodes } from "../fleet/account/wording";
import type { Alerts } from "../fleet/alerts/alert";
import { describeSymptom } from "../fleet/alerts/describe";
import { describeChanges } from "../fleet/incidents/describe";
import { openByAge } from "../fleet/incidents/recent";
import { openFaults } from "../views/alerts/standing";
import { addressOf } from "./alert-table";
import { markup, type Content } from "./html";
import type { Linker } from "./node-tables";
import { worstFirst, type ClusterStatus } from "./status";

const MOST_LINES = 3;

interface Line {
  readonly to: Parameters<Linker>[0];
  readonly nodes: readonly string[];
  readonly what: Content;
}

/**
 * What changed, for a phone's first screen, which the tables lie beneath: the newest faults, then
 * the recent incidents and the worst abnormal nodes that no line names yet.
 */
export function whatChanged(
  clusters: readonly ClusterStatus[],
  found: Alerts,
  link: Linker,
): Content {
  const { recent } = openByAge(
    clusters.flatMap(({ incidents }) => incidents),
    new Map(clusters.map(({ name, latest }) => [name, latest])),
  );
  const candidates: Line[] = [
    ...openFaults(found).map((alert) => ({
      to: addressOf(alert),
      nodes: alert.nodes,
      what: markup`${describeSymptom(alert)}, since <time>${formatDay(+alert.since)}</time>`,
    })),
    ...recent.map((incident) => ({
      to: { cluster: incident.cluster, metric: incident.metrics[0].name, node: incident.nodes[0] },
      nodes: incident.nodes,
      what: markup`${describeChanges(incident)}, on <time>${formatDay(+incident.time)}</time>`,
    })),
    ...worstFirst(clusters.flatMap(({ alarms }) => alarms)).map(({ row, metric }) => ({
      to: { cluster: row.cluster, metric: metric.name, node: row.node },
      nodes: [row.node],
      what: `${metric.name} is ${row.verdict}, at ${withUnit(formatNumber(row.value ?? NaN, 4), metric.unit)}`,
    })),
  ];
  const lines: Line[] = [];
  for (const line of candidates) {
    const isTold = ({ to, nodes }: Line): boolean =>
      to.cluster === line.to.cluster && nodes.includes(line.nodes[0]);
    if (!lines.some(isTold) && lines.push(line) === MOST_LINES) break;
  }
  const items = lines.map(({ to, nodes, what }) => {
    const who = `${clusters.length > 1 ? `${to.cluster}, ` : ""}${describeNodes({ nodes })}`;
    return markup`<li><a href="${link(to)}">${who}</a>: ${what}</li>`;
  });
  return items.length > 0 && markup`<ul class="changed" aria-label="What changed">${items}</ul>`;
}
