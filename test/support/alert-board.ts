import { randomLcg, randomNormal } from "d3-random";
import { day } from "./small-fleet";

/** What becomes of a node's speed on a day: a factor, null for no value, or undefined for no run. */
type Fate = (node: number, day: number) => number | null | undefined;

/** Node 3 is at half speed from day 50. Node 5 was from day 20 to day 29. */
const halved: Fate = (node, index) =>
  (node === 3 && index >= 50) || (node === 5 && index >= 20 && index < 30) ? 0.5 : 1;

/** Synthetic: nightly runs of nodes cn1, cn2 and so on, near 3,000 Gflop/s. */
export function speedRows(fate: Fate = halved, { nodes = 12, days = 60 } = {}) {
  const noise = randomNormal.source(randomLcg(3))(3000, 10);
  return Array.from({ length: nodes }, (_, place) =>
    Array.from({ length: days }, (_, index) => {
      const factor = fate(place + 1, index);
      if (factor === undefined) return [];
      const gflops = factor === null ? null : Number((factor * noise()).toFixed(1));
      return {
        cluster: "tiny",
        node: `cn${place + 1}`,
        time: new Date(day(index)).toISOString(),
        gflops,
      };
    }).flat(),
  ).flat();
}
