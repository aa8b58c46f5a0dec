import type { Alerts } from "../fleet/alerts/alert";
import type { Incident, NodeGroup } from "../fleet/incidents/incident";
import type { Acknowledgements } from "../fleet/told/acknowledgements";
import {
  FRONT_PAGE,
  PART_PROPERTY,
  toFragment,
  UNKNOWN_CLUSTER,
} from "../views/shared/report-page";
import { clusterPage } from "./cluster-page";
import { contentName, GENERATOR, type Site } from "./files";
import { frontPage } from "./front-page";
import { jsonElement, markup, type Content } from "./html";
import type { Inputs } from "./inputs";
import type { Plan } from "./options";
import { inlineScript, page, type Script } from "./page";
import type { StandaloneAssets } from "./standalone";
import type { ClusterStatus } from "./status";

/** Everything that the pages say. */
export interface Report {
  readonly plan: Plan;
  readonly inputs: Inputs;
  readonly clusters: readonly ClusterStatus[];
  /** Resolved or not by the user's own changelog, never by a suggested one. */
  readonly alerts: Alerts;
  /** The same, for each cluster by itself. */
  readonly clusterAlerts: ReadonlyMap<string, Alerts>;
  readonly acknowledgements: Acknowledgements;
  /** Explained or not by the user's own logs, never by suggested ones. */
  readonly incidents: readonly Incident[];
  /** Nodes that have always been at a level of their own. */
  readonly groups: readonly NodeGroup[];
  /** What the search for incidents could not judge. */
  readonly incidentNotes: readonly string[];
  /** The clusters that get a 3D view. */
  readonly mapped: ReadonlySet<string>;
}

/** A cluster's page is renamed whenever it changes, so lasting links go through the front page. */
const FORWARD = `function forward() {
  const cluster = new URLSearchParams(location.hash.slice(1)).get("cluster");
  const key = "#" + new URLSearchParams({ cluster });
  const link = [...document.links].find((one) => one.dataset.cluster === key);
  if (cluster !== null && link) location.replace(link.href.split("#")[0] + location.hash);
  const unknown = document.getElementById("${UNKNOWN_CLUSTER}");
  unknown.hidden = cluster === null || link !== undefined;
  unknown.querySelector("q").textContent = cluster;
  if (!unknown.hidden) scrollTo(0, 0);
}
addEventListener("hashchange", forward);
forward();`;

export function severalPages(report: Report, { script, style }: StandaloneAssets): Site {
  const parts = new Map<string, string>();
  const add = (stem: string, extension: string, content: string): string => {
    const name = contentName(stem, extension, content);
    parts.set(name, content);
    return name;
  };
  const widgets = {
    source: "'self' file:",
    element: markup`<script src="${add("fleetlens", "js", script)}"></script>`,
  };
  const pageNames = new Map(
    report.clusters.map((cluster) => {
      const body = clusterPage(report, cluster, FRONT_PAGE, (value) =>
        add(`data-${cluster.name}`, "js", partScript(value)),
      );
      const title = `${cluster.name} · ${report.plan.title}`;
      return [
        cluster.name,
        add(`cluster-${cluster.name}`, "html", reportPage(title, style, widgets, body)),
      ];
    }),
  );
  const body = frontPage(report, (to) => `${pageNames.get(to.cluster) ?? ""}${toFragment(to)}`);
  return { front: reportPage(report.plan.title, style, inlineScript(FORWARD), body), parts };
}

export function singlePage(report: Report, { script, style }: StandaloneAssets): Site {
  const parts: Content[] = [];
  const setAside = (value: unknown): string => {
    const id = `part-${parts.length}`;
    parts.push(jsonElement(value, id));
    return id;
  };
  const clusters = report.clusters.map((cluster) => clusterPage(report, cluster, "#", setAside));
  const body = [frontPage(report, toFragment), clusters, parts];
  return {
    front: reportPage(report.plan.title, style, inlineScript(script), body),
    parts: new Map(),
  };
}

function partScript(value: unknown): string {
  return `document.currentScript.${PART_PROPERTY} = ${JSON.stringify(value)};\n`;
}

function reportPage(title: string, style: string, script: Script, body: Content): string {
  return page({ generator: GENERATOR, title, style, script, body });
}
