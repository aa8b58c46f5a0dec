import { inSlices } from "../../kernel-lib/src/core/steps";
import { fatTree, torus } from "../../kernel-lib/src/network/topology/generators";
import { linkLoads } from "../../kernel-lib/src/tuning/mapping/place";
import { loadsFrame } from "../../kernel-lib/src/tuning/traffic/loads-frame";
import { pattern } from "../../kernel-lib/src/tuning/traffic/patterns";
import { startStudy } from "../../kernel-lib/src/tuning/trials/start-study";
import { medianTime, type Benchmark, type Figure } from "./harness";

export const whatIf: Benchmark = {
  name: "what-if",
  async run() {
    const cube = torus([16, 16, 16]);
    const tree = fatTree({ leaves: 128, spines: 32, hostsPerLeaf: 32 });
    const cases = [
      [cube, "halo", "default"],
      [cube, "halo", "random"],
      [cube, "all-to-all", "random"],
      [tree, "halo", "random"],
    ] as const;
    const figures: Figure[] = [];
    for (const [machine, name, mapping] of cases) {
      const recompute = () =>
        loadsFrame(machine, linkLoads(machine, pattern(name, { ranks: 4096 }), { mapping }));
      figures.push({
        name: `what-if, ${name} on a ${machine.kind} of 4,096 nodes, ${mapping} mapping`,
        value: await medianTime(recompute),
        target: 100,
        unit: "ms",
      });
    }
    return [...figures, await longestHoldUp()];
  },
};

async function longestHoldUp(): Promise<Figure> {
  const study = startStudy(torus([16, 16, 16]), pattern("all-to-all", { ranks: 4096 }), {});
  let [last, longest] = [performance.now(), 0];
  const onPause = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const steps = study.runSteps({ ...study.trials[0], routing: "shortest" });
  await inSlices(steps, new AbortController().signal, onPause);
  onPause();
  const name = "what-if, longest hold-up in all-to-all by shortest paths on a torus of 4,096 nodes";
  return { name, value: longest, target: 100, unit: "ms" };
}
