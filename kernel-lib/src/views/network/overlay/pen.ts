import { group } from "d3-array";
import type { Layout } from "../../../network/layout/layout";
import type { Topology } from "../../../network/topology/topology";
import { textWidth } from "../../shared/text-layout";
import type { Theme } from "../../shared/theme";
import type { Shown } from "../shading";
import type { Site } from "./finding-list";
import { Room } from "./room";
import {
  arrow,
  between,
  box,
  circle,
  distance,
  line,
  offset,
  type Plane,
  type Point,
  type Shape,
  type Sketch,
  type Word,
} from "./sketch";

/** The picture that marks go on. */
export interface Backdrop {
  readonly topology: Topology;
  readonly layout: Layout;
  readonly plane: Plane;
  readonly shown: Shown;
  readonly theme: Theme;
}

export interface Stroke {
  readonly colour: string;
  readonly width: number;
  readonly opacity: number;
  readonly isDotted?: boolean;
}

type Run = readonly [Point, Point];

const BADGE = 17;
const RAIL = 4;
/** From a node to the middle of its frame's line. */
const MARGIN = 2.5;
/** A badge for many nodes goes beside one of the first so many. */
const MOST_TRIED = 16;
/** How much of a cable to draw when its other end is not in the topology. */
const LOOSE_END = 36;
/** Where along its cable a badge may sit, by preference. */
const BADGE_SPOTS = [0.5, 0.35, 0.65, 0.2, 0.8];

const tipOf = ({ x2, y2 }: { x2: number; y2: number }): Point => ({ x: x2, y: y2 });

/** Draws on nodes and cables, wherever a picture has put them. */
export class Pen {
  private readonly lines: Shape[] = [];
  private readonly signs: Shape[] = [];
  private readonly words: Word[] = [];
  private room: Room | undefined;

  constructor(private readonly on: Backdrop) {}

  cable(link: number, stroke: Stroke): void {
    const runs = this.runsOf(link);
    const dash = stroke.isDotted ? [0.1, 6] : undefined;
    // Where links have a counter's colours, it shows between two rails.
    if (!this.on.shown.links) return this.stroke(runs.map(line), stroke, dash);
    const rails = runs.flatMap(([a, b]) =>
      [RAIL, -RAIL].map((aside) => line([offset(a, b, 0, aside), offset(b, a, 0, -aside)])),
    );
    this.stroke(rails, { ...stroke, width: Math.max(stroke.width * 0.6, 1) }, dash);
  }

  /** A cable that is gone. */
  gap(ends: readonly number[], stroke: Stroke): void {
    const width = Math.min(stroke.width, 2.5);
    this.stroke(this.gapOf(ends).map(line), { ...stroke, width }, [6, 7]);
  }

  frame(node: number, stroke: Stroke): void {
    const place = this.placeOf(node);
    const width = Math.min(stroke.width, 2.5);
    if (place) this.stroke([box(place, 2 * place.reach, 2 * place.reach)], { ...stroke, width });
  }

  /** Frames the host at a cable's end, if the line to it runs past other hosts. */
  frameHost(link: number, stroke: Stroke): void {
    for (const host of this.hostsAmongOthers(link)) this.frame(host, stroke);
  }

  cross(node: number, stroke: Stroke): void {
    const place = this.placeOf(node);
    if (!place) return;
    const { x, y, reach } = place;
    const arm = (slope: number): string =>
      line([-reach, reach].map((step) => ({ x: x + step, y: y + slope * step })));
    this.stroke([arm(1), arm(-1)], stroke);
  }

  arrow(link: number, { colour }: Stroke): void {
    const runs = this.runsOf(link);
    const { background } = this.on.theme;
    if (runs.length === 0) return;
    // A quarter of the way along, which leaves the middle to a badge.
    const path = arrow(...runs[0], runs.length / 4);
    this.signs.push({ path, fill: colour, stroke: background, strokeWidth: 1 });
  }

  /** A solid square or a hollow circle, so that the two differ without colour. */
  badge(site: Site, text: string, style: Stroke & { readonly isSolid: boolean }): void {
    const { colour, opacity, isSolid } = style;
    const { background, mutedText } = this.on.theme;
    const width = Math.max(BADGE, Math.ceil(textWidth(text)) + 8);
    const size = { halfWidth: width / 2, halfHeight: BADGE / 2 };
    this.room ??= new Room(this.on.plane, this.on.topology.nodes.length);
    const place = this.room.claim(this.spotsOf(site, width).map((spot) => ({ ...spot, ...size })));
    if (!place) return;
    const path = isSolid ? box(place, width, BADGE) : circle(place, width / 2);
    this.signs.push(
      { path, fill: background, stroke: background, strokeWidth: 3 },
      { path, fill: isSolid ? colour : background, stroke: colour, strokeWidth: 1.5, opacity },
    );
    this.words.push({
      x: place.x,
      y: place.y,
      text,
      fill: opacity < 1 ? mutedText : isSolid ? background : colour,
    });
  }

  /** Lines of one style become one shape, which is far quicker to draw. */
  finish(): Sketch {
    const styles = group(this.lines, (shape) => JSON.stringify({ ...shape, path: "" }));
    const lines = [...styles.values()].map((like) => ({
      ...like[0],
      path: like.map(({ path }) => path).join(""),
    }));
    const edged = lines.flatMap((shape) => {
      const edge = {
        ...shape,
        stroke: this.on.theme.background,
        strokeWidth: shape.strokeWidth + 2,
      };
      return shape.strokeWidth > 1 ? [{ ...edge, strokeDash: undefined }, shape] : shape;
    });
    return { shapes: [...edged, ...this.signs], words: this.words };
  }

  private stroke(paths: readonly string[], stroke: Stroke, strokeDash?: readonly number[]): void {
    const { colour, width: strokeWidth, opacity } = stroke;
    this.lines.push({ path: paths.join(""), stroke: colour, strokeWidth, strokeDash, opacity });
  }

  private hostsAmongOthers(link: number): number[] {
    const { nodes, links, grid } = this.on.topology;
    if (grid || !this.on.layout.isStub[link] || !this.on.plane.link(link)) return [];
    return [links.from[link], links.to[link]].filter((end) => nodes[end].kind === "host");
  }

  /** `reach` is half the side of the node's frame. */
  private placeOf(node: number): (Point & { reach: number }) | undefined {
    const place = this.on.plane.node(node);
    return place && { x: place.xc, y: place.yc, reach: Math.round(place.size / 2 + MARGIN) };
  }

  /** A cable's two halves, in the link's direction. Stubs are joined, except around a torus. */
  private runsOf(link: number): Run[] {
    const { topology, layout, plane } = this.on;
    const { from, to, reverse } = topology.links;
    const [near, far] = [link, reverse[link]].map((half) => plane.link(half));
    if (near && far && layout.isStub[link] && !topology.grid) {
      return [[this.leave(from[link], near, far), this.leave(to[link], far, near)]];
    }
    const runs: Run[] = [];
    if (near) runs.push([this.leave(from[link], near, tipOf(near)), tipOf(near)]);
    if (far) runs.push([tipOf(far), this.leave(to[link], far, tipOf(far))]);
    return runs;
  }

  private gapOf(ends: readonly number[]): Run[] {
    const places = ends.flatMap((node) => this.placeOf(node) ?? []);
    if (places.length === 0 || places.length < ends.length) return [];
    const [a, b] = [places[0], places.at(1)];
    if (b) return [[this.leave(ends[0], a, b), this.leave(ends[1], b, a)]];
    const loose = { x: a.x + a.reach + LOOSE_END, y: a.y - a.reach - LOOSE_END };
    return [[this.leave(ends[0], a, loose), loose]];
  }

  /** Where a line from the middle of a node clears it, so that the node's own colour shows. */
  private leave(node: number, middle: Point, towards: Point): Point {
    const clearance = (this.on.plane.node(node)?.size ?? 0) * 0.6;
    return offset(middle, towards, Math.min(clearance, 0.45 * distance(middle, towards)), 0);
  }

  private spotsOf({ nodes, link, gaps }: Site, width: number): Point[] {
    const around = (some: readonly number[]): Point[] =>
      some.slice(0, MOST_TRIED).flatMap((node) => this.around(node, width));
    if (link === undefined) return around(nodes);
    const runs = link === null ? this.gapOf(gaps?.at(0) ?? nodes) : this.runsOf(link);
    if (runs.length === 0) return [];
    const along = BADGE_SPOTS.map((share) => {
      const position = share * runs.length;
      return between(...runs[Math.floor(position)], position % 1);
    });
    const hosts = link === null ? [] : this.hostsAmongOthers(link);
    return [...around(hosts), ...along, ...around(nodes)];
  }

  /** The places for a badge to the right of a node, to its left, under it and over it. */
  private around(node: number, width: number): Point[] {
    const place = this.placeOf(node);
    if (!place) return [];
    const { x, y, reach } = place;
    const [aside, away] = [width, BADGE].map((size) => reach + 2 + size / 2);
    return [
      { x: x + aside, y },
      { x: x - aside, y },
      { x, y: y + away },
      { x, y: y - away },
    ];
  }
}
