import { extent, greatest, mean } from "d3-array";
import { coordinatesOf } from "../../network/topology/grid";
import type { Grid } from "../../network/topology/topology";
import { hopsBetween, type Distances } from "./distances";
import type { Problem } from "./problem";

/** Some places that lie together. */
export interface Region {
  readonly places: readonly number[];
  /** A point on a grid; elsewhere, one of the places. */
  readonly centre: readonly number[];
}

/** How a machine falls into ever smaller regions. */
export interface Geography {
  /** As many places as the job needs, close together, so that spare nodes do not spread it thin. */
  readonly whole: Region;
  regionOf(places: readonly number[]): Region;
  halve(region: Region): [Region, Region];
  distance(a: Region, b: Region): number;
}

export function geographyOf({ job, machine, partners }: Problem): Geography {
  const needed = Math.ceil(partners.ranks / job.ranksPerNode);
  const { grid } = job.topology;
  if (!grid) return switchedGeography(machine.distances, needed);
  const points = Array.from(job.allocation, (node) => coordinatesOf(grid.sizes, node));
  return gridGeography(grid, points, needed);
}

/** Halves a region across its longest axis. */
function gridGeography({ sizes, wraps }: Grid, points: number[][], needed: number): Geography {
  const regionOf = (places: readonly number[]): Region => ({
    places,
    centre: sizes.map((_, axis) => mean(places, (place) => points[place][axis]) ?? 0),
  });
  return {
    whole: regionOf(corner(points, needed)),
    regionOf,
    halve({ places }) {
      const spans = sizes.map((_, axis) => {
        const [low = 0, high = 0] = extent(places, (place) => points[place][axis]);
        return { axis, middle: (low + high) / 2, length: high - low };
      });
      const { axis, middle } = greatest(spans, ({ length }) => length) ?? spans[0];
      const side = (isFar: boolean): Region =>
        regionOf(places.filter((place) => points[place][axis] > middle === isFar));
      return [side(false), side(true)];
    },
    distance(a, b) {
      let hops = 0;
      for (let axis = 0; axis < sizes.length; axis++) {
        const straight = Math.abs(a.centre[axis] - b.centre[axis]);
        hops += wraps ? Math.min(straight, sizes[axis] - straight) : straight;
      }
      return hops;
    },
  };
}

/** The `count` places that come closest to a cube. */
export function corner(points: readonly number[][], count: number): number[] {
  const lowest = points.reduce((low, point) => low.map((x, axis) => Math.min(x, point[axis])));
  const reach = points.map((point) => Math.max(...point.map((x, axis) => x - lowest[axis])));
  return [...points.keys()].sort((a, b) => reach[a] - reach[b]).slice(0, count);
}

/** Halves a region at the widest step from one place to the next, as near its middle as there is one. */
function switchedGeography(distances: Distances, needed: number): Geography {
  const regionOf = (places: readonly number[]): Region => ({ places, centre: [places[0]] });
  return {
    whole: regionOf(nearestFirst(distances, [...distances.row.keys()]).slice(0, needed)),
    regionOf,
    halve({ places }) {
      const sorted = nearestFirst(distances, places);
      const merit = (index: number): number =>
        hopsBetween(distances, sorted[index - 1], sorted[index]) -
        Math.abs(index / sorted.length - 0.5);
      let cut = 1;
      for (let index = 2; index < sorted.length; index++)
        if (merit(index) > merit(cut)) cut = index;
      return [regionOf(sorted.slice(0, cut)), regionOf(sorted.slice(cut))];
    },
    distance: (a, b) => hopsBetween(distances, a.centre[0], b.centre[0]),
  };
}

/** Sorted by distance from the first. Places on one switch stay together. */
function nearestFirst(distances: Distances, places: readonly number[]): number[] {
  const hops = (place: number): number => hopsBetween(distances, places[0], place);
  return [...places].sort((a, b) => hops(a) - hops(b) || distances.column[a] - distances.column[b]);
}
