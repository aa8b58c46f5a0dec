import { interpolateRgb, piecewise, quantize } from "d3-interpolate";
import { countOf, formatCount } from "../../core/format";
import type { Counter, Frame } from "../../network/counters/frame";
import { flatLayout } from "../../network/layout/lay-out";
import type { Topology } from "../../network/topology/topology";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { drawKey, ramp, swatch } from "../shared/key";
import { colourStops, paintValues } from "./colours";
import { needsOf } from "./derived-counters";
import { describeFrame, legendOf } from "./legend";
import type { NetworkLook } from "./look";
import { sketchMarks, type Marks } from "./overlay/marks";
import { dimAround } from "./overlay/job-light";
import { counterOf, type Element, type Scale } from "./scale";
import { shownOf } from "./shading";
import { drawPicture, LEAST_ZOOM_FOR_LINKS } from "./still-picture";
import { sceneOf } from "./still-scene";

const RAMP_STEPS = 26;
const MOST_NOTES = 8;

export interface StillLook extends NetworkLook {
  readonly title?: string;
  /** Further frames for a fixed range to cover. */
  readonly peers?: readonly Frame[];
  readonly marks?: Marks;
  /** Labels the picture so, even if its frame is not. */
  readonly synthetic?: boolean;
}

/** One frame in the flat layout, for where there is no extension or no WebGL. */
export function drawNetworkStill(
  topology: Topology,
  frames: readonly Frame[],
  look: StillLook,
  surface: Surface,
): Drawing {
  return networkColumn(topology, frames, look, surface).finish();
}

/** The same, with room to add more under it. */
export function networkColumn(
  topology: Topology,
  frames: readonly Frame[],
  look: StillLook,
  surface: Surface,
): Column {
  const { theme } = surface;
  const frame = frames.at(look.frame ?? -1);
  const counter = counterOf(frame, look.counter);
  const column = new Column(surface);
  if (look.synthetic || topology.synthetic || frame?.synthetic) column.synthetic();
  column.heading([look.title ?? topology.name, counter?.name].filter(Boolean).join(" · "));
  const position = `frame ${formatCount((look.frame ?? frames.length - 1) + 1)} of ${formatCount(frames.length)}`;
  const facts = [
    describeSize(topology),
    frame && describeFrame(frame),
    frames.length > 1 && position,
  ];
  column.note(facts.filter(Boolean).join(" · "));

  const layout = flatLayout(topology);
  const shown = shownOf(frame, look, [...frames, ...(look.peers ?? [])]);
  const scene = sceneOf(layout, topology.links, column.width, column.width * 0.9);
  const hasLinks = scene.zoom >= LEAST_ZOOM_FOR_LINKS;
  const [nodes, links] = (["nodes", "links"] as const).map((element) => {
    const words = new Uint32Array(topology[element].length);
    const values = counter?.[element];
    const scale = shown[element];
    paintValues(words, values && scale && { values, scale }, theme);
    if (counter && scale && (element === "nodes" || hasLinks))
      addLegend(column, counter, element, scale);
    return words;
  });
  if (counter?.meaning) column.note(counter.meaning);
  const { marks } = look;
  if (marks?.light) dimAround(marks.light, { nodes, links }, shown, theme);
  const sketch = marks && sketchMarks(marks, { topology, layout, plane: scene, shown, theme });
  column.add(drawPicture(scene, { nodes, links, sketch }, column.top, surface));

  if (frame && !counter)
    column.note(needsOf(topology, look.counter) ?? "This frame has no values of the counter.");
  if (!hasLinks && links.length > 0) column.note("Links are too small to draw at this size.");
  const notes = frame?.notes ?? [];
  for (const note of notes.slice(-MOST_NOTES)) column.note(note);
  return column;
}

function describeSize({ nodes, links }: Topology): string {
  const switches = nodes.filter(({ kind }) => kind === "switch").length;
  const among =
    switches > 0 ? ` (${formatCount(switches)} ${switches === 1 ? "switch" : "switches"})` : "";
  return `${countOf(nodes.length, "node")}${among}, ${countOf(links.length / 2, "cable")}`;
}

function addLegend(column: Column, counter: Counter, element: Element, scale: Scale): void {
  const { low, high, remark, gaps } = legendOf(counter, element, scale);
  const colours = quantize(piecewise(interpolateRgb, colourStops(scale, column.theme)), RAMP_STEPS);
  const name = element === "nodes" ? "Nodes" : "Links";
  const end = [high, remark && `(${remark})`].filter(Boolean).join(" ");
  const entries = [
    ramp(`${name}: ${low}`, colours, end),
    ...gaps.map(({ label, colour }) => swatch(label, colour)),
  ];
  column.add(drawKey(entries, column.top, column.width));
  column.words.push(
    [`${name}: ${low && `${low} to `}${end}`, ...gaps.map(({ label }) => label)].join(", "),
  );
}
