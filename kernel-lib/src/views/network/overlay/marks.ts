import { sort } from "d3-array";
import type { Route } from "../../../network/routes/route";
import { linksOf } from "../../../network/topology/find";
import type { Topology } from "../../../network/topology/topology";
import { inksOf, type Theme } from "../../shared/theme";
import type { ListedFinding, Severity, Site } from "./finding-list";
import { Pen, type Backdrop, type Stroke } from "./pen";
import type { Sketch } from "./sketch";
import type { JobLight } from "./job-light";

/** What is marked on a picture. */
export interface Marks {
  readonly findings: readonly ListedFinding[];
  /** The finding that is open, and its links: for a neighbour, those that it shares with the job. */
  readonly picked?: { readonly index: number; readonly links: readonly number[] };
  readonly light?: JobLight;
  readonly route?: Route;
}

/** More marks would hide the network. The list has the others, and marks each as it is opened. */
export const MOST_MARKED = 100;
/** Past this many marks, the rest get a thin line and no number. */
const MOST_BOLD = 30;
const FAINT = 0.35;
const WIDTHS: Readonly<Record<Severity, number>> = { fault: 3.5, notice: 2 };

export function severityInk(severity: Severity, theme: Theme): string {
  return severity === "fault" ? inksOf(theme).high : theme.dark ? "#f0b455" : "#b36b00";
}

/** Neither on the scale of a counter, nor the colour of a lit job. */
const routeInk = (theme: Theme): string => theme.text;

export function sketchMarks({ findings, picked, route, light }: Marks, backdrop: Backdrop): Sketch {
  const { topology, theme } = backdrop;
  const isFaint = (index: number): boolean =>
    picked ? picked.index !== index : !!light && !isLit(findings[index], light, topology);
  // What matters most is drawn last, and is the first to get room for its number.
  const marked = sort(findings.keys(), isFaint)
    .slice(0, MOST_MARKED)
    .map((index, rank) => {
      const finding = findings[index];
      const stroke: Stroke = {
        colour: severityInk(finding.severity, theme),
        width: rank < MOST_BOLD ? WIDTHS[finding.severity] : 1,
        opacity: isFaint(index) ? FAINT : 1,
      };
      return { finding, number: String(index + 1), stroke };
    });

  const pen = new Pen(backdrop);
  if (route) drawRoute(pen, topology, route, theme);
  for (const { finding, stroke } of marked.toReversed()) drawSite(pen, finding, stroke);
  for (const link of picked?.links ?? []) pen.cable(link, marked[0].stroke);
  for (const { finding, number, stroke } of marked.slice(0, MOST_BOLD)) {
    pen.badge(finding, number, { ...stroke, isSolid: finding.severity === "fault" });
  }
  return pen.finish();
}

/** A cable that is gone would have carried the job's traffic if it joined two lit nodes, or was an uplink of a lit host's switch. */
function isLit(
  { nodes, link, gaps = [nodes] }: Site,
  light: JobLight,
  topology: Topology,
): boolean {
  if (link === undefined) return true;
  const isHost = (node: number): boolean => topology.nodes[node].kind === "host";
  if (nodes.some((node) => light.nodes[node] && isHost(node))) return true;
  if (link !== null) return light.cables[link] > 0;
  const hasLitHost = (node: number): boolean =>
    linksOf(topology, node).some((out) => light.links[out] && isHost(topology.links.to[out]));
  const isUplink = (ends: readonly number[]): boolean =>
    !ends.some(isHost) && ends.some(hasLitHost);
  return gaps.some((ends) => ends.every((node) => light.nodes[node]) || isUplink(ends));
}

function drawSite(pen: Pen, { nodes, link, gaps = [nodes] }: Site, stroke: Stroke): void {
  if (link === undefined) for (const node of nodes) pen.frame(node, stroke);
  else if (link === null) for (const ends of gaps) pen.gap(ends, stroke);
  else {
    pen.cable(link, stroke);
    pen.frameHost(link, stroke);
  }
}

function drawRoute(pen: Pen, { links }: Topology, route: Route, theme: Theme): void {
  const stroke = { colour: routeInk(theme), width: 3.5, opacity: 1 };
  const path = route.cables.map(({ link }) => link);
  for (const link of path) pen.cable(link, { ...stroke, isDotted: route.modelled });
  for (const link of path) pen.arrow(link, stroke);
  const [first, last] = [path.at(0), path.at(-1)];
  if (first === undefined || last === undefined) return;
  pen.frame(links.from[first], stroke);
  if (route.finding) pen.cross(links.to[last], { ...stroke, colour: severityInk("fault", theme) });
  else pen.frame(links.to[last], stroke);
}
