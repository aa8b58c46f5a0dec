import type { Topology } from "../topology/topology";
import { gridLayout } from "./grid";
import type { Layout } from "./layout";
import { switchedLayout } from "./switched";

/** A layout in three dimensions that shows the topology's structure. */
export function spatialLayout(topology: Topology): Layout {
  const { grid } = topology;
  return grid ? gridLayout(topology, grid, false) : switchedLayout(topology, false);
}

/** A layout with z = 0, in which no node covers another and cables that would are stubs. */
export function flatLayout(topology: Topology): Layout {
  const { grid } = topology;
  return grid ? gridLayout(topology, grid, true) : switchedLayout(topology, true);
}
