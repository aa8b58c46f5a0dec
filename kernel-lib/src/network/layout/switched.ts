import type { Topology } from "../topology/topology";
import { routeCables } from "./cables";
import type { Layout } from "./layout";
import { hasCabinets, Planner, type Plan } from "./plan";
import { podsOf } from "./pods";
import { switchedLabels } from "./switched-labels";
import { switchedSlicings } from "./switched-slicings";
import { tiersOf } from "./tiers";

/** Past this many links, those between groups would bury a flat view. */
const MOST_FLAT_LINKS = 4000;

/** The layout of anything but a torus or mesh: switches in tiers, over their hosts. */
export function switchedLayout(topology: Topology, isFlat: boolean): Layout {
  const { nodes, links } = topology;
  const tiers = tiersOf(topology);
  const { levels } = tiers;
  const pods = podsOf(topology, levels);
  const plan = new Planner(topology, tiers, isFlat).arrange(pods);

  const isStanding = hasCabinets(topology);
  const heights = tierHeights(plan, isStanding);
  const positions = new Float32Array(3 * nodes.length);
  levels.forEach((level, node) => {
    const [across, along] = [plan.across[node], plan.along[node]];
    const height = heights[level] - plan.drops[node];
    positions.set(isFlat ? [across, -along, 0] : [across, height, along], 3 * node);
  });
  const placed = { positions, sizes: plan.sizes };

  const isCut = (a: number, b: number): boolean => {
    if (levels[a] === levels[b]) {
      return isFlat && links.length > MOST_FLAT_LINKS && nodes[a].group !== nodes[b].group;
    }
    const upper = levels[a] > levels[b] ? a : b;
    const isUpright = isFlat || (isStanding && levels[upper] === 1);
    return isUpright && plan.isCrowded[upper] === 1;
  };
  const hasTiers = heights.length > 1;
  return {
    ...placed,
    ...routeCables(topology, levels, placed, isCut),
    slicings: switchedSlicings(topology, levels, pods, positions, isFlat),
    labels: switchedLabels(topology, levels, pods, positions),
    viewpoint: isFlat ? [0, 0, 1] : hasTiers ? [0.15, isStanding ? 0.3 : 0.6, 1] : [0, 1.4, 1],
  };
}

/** Each tier is as far above the last as keeps its cables from lying flat. */
function tierHeights({ spans }: Plan, isStanding: boolean): number[] {
  const heights = [0];
  for (let level = 1; level < spans.length; level++) {
    const span = spans.at(level) ?? 0;
    const rise = level > 1 ? Math.max(3, 0.27 * span) : isStanding ? 2 : Math.max(2, 0.7 * span);
    heights.push(heights[level - 1] + rise);
  }
  return heights;
}
