import type { Route } from "../../../network/routes/route";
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

const MOST_BADGES = 40;
/** Past this many findings, bold lines would hide the network. */
const MOST_BOLD = 100;
const FAINT = 0.35;
const WIDTHS: Readonly<Record<Severity, number>> = { fault: 3.5, notice: 2 };

export function severityInk(severity: Severity, theme: Theme): string {
  return severity === "fault" ? inksOf(theme).high : theme.dark ? "#f0b455" : "#b36b00";
}

/** Neither on the scale of a counter, nor the colour of a lit job. */
const routeInk = (theme: Theme): string => theme.text;

export function sketchMarks({ findings, picked, route, light }: Marks, backdrop: Backdrop): Sketch {
  const { topology, theme } = backdrop;
  const pen = new Pen(backdrop);
  const isFaint = (index: number): boolean =>
    picked ? picked.index !== index : light !== undefined && !isLit(findings[index], light);
  const strokeOf = (index: number): Stroke => ({
    colour: severityInk(findings[index].severity, theme),
    width:
      findings.length > MOST_BOLD && index !== picked?.index ? 1 : WIDTHS[findings[index].severity],
    opacity: isFaint(index) ? FAINT : 1,
  });

  // What matters most is drawn last, and is the first to get room for its badge.
  const order = [...new Set([...(picked ? [picked.index] : []), ...findings.keys()])];
  if (route) drawRoute(pen, topology, route, theme);
  for (const index of order.toReversed()) drawSite(pen, findings[index], strokeOf(index));
  for (const link of picked?.links ?? []) pen.cable(link, strokeOf(order[0]));

  let badges = 0;
  for (const index of order) {
    if (badges >= MOST_BADGES) break;
    const { severity } = findings[index];
    const style = { ...strokeOf(index), isSolid: severity === "fault" };
    if (pen.badge(findings[index], String(index + 1), style)) badges++;
  }
  return pen.finish();
}

/** A cable that is gone would have carried the job's traffic if it joined two of its nodes. */
function isLit({ nodes, link }: Site, light: JobLight): boolean {
  if (link === undefined) return true;
  if (link !== null && light.links[link]) return true;
  return nodes.every((node) => light.nodes[node]);
}

function drawSite(pen: Pen, { nodes, link }: Site, stroke: Stroke): void {
  if (link === undefined) for (const node of nodes) pen.ring(node, stroke);
  else if (link === null) pen.gap(nodes, stroke);
  else {
    pen.cable(link, stroke);
    pen.ringHost(link, stroke);
  }
}

function drawRoute(pen: Pen, { links }: Topology, route: Route, theme: Theme): void {
  const stroke = { colour: routeInk(theme), width: 3.5, opacity: 1 };
  const path = route.cables.map(({ link }) => link);
  for (const link of path) pen.cable(link, { ...stroke, isDotted: route.modelled });
  for (const link of path) pen.arrow(link, stroke);
  const [first, last] = [path.at(0), path.at(-1)];
  if (first === undefined || last === undefined) return;
  pen.ring(links.from[first], stroke);
  if (route.finding) pen.cross(links.to[last], { ...stroke, colour: severityInk("fault", theme) });
  else pen.ring(links.to[last], stroke);
}
