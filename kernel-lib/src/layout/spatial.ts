import type { Topology } from "../topology/topology";
import { gridLayout } from "./grid";
import type { Layout } from "./layout";
import { switchedLayout } from "./switched";

/** A layout in three dimensions that shows the topology's structure. */
export function spatialLayout(topology: Topology): Layout {
  const { grid } = topology;
  return grid ? gridLayout(topology, grid, false) : switchedLayout(topology, false);
}
