import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { range } from "d3-array";
import { slotsOf } from "../../kernel-lib/src/tuning/mapping/check";
import { partnersOf } from "../../kernel-lib/src/tuning/search/partners";
import { loadsOf } from "../../kernel-lib/src/tuning/traffic/loads";
import type { Job } from "../../kernel-lib/src/tuning/traffic/traffic";

export const SCOTCH = "scotch_gmap";

/**
 * The best of Scotch's default, quality and balance strategies, for a job that fills its machine.
 * `target` describes that machine in Scotch's words, with its hosts in the same order.
 */
export function mapWithScotch(job: Job, target: string): { meanHops: number; seconds: number } {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-scotch-"));
  try {
    const files = [join(folder, "traffic.grf"), join(folder, "machine.tgt")];
    writeFileSync(files[0], scotchGraph(job));
    writeFileSync(files[1], `${target}\n`);
    const runs = [[], ["-cq"], ["-cbq"]].flatMap((strategy) => {
      const start = performance.now();
      const output = execFileSync(SCOTCH, [...strategy, "-b0", ...files], { encoding: "utf8" });
      const seconds = (performance.now() - start) / 1000;
      const nodeOf = new Uint32Array(job.traffic.ranks);
      for (const [, rank, place] of output.matchAll(/^(\d+)\t(\d+)$/gm)) {
        nodeOf[+rank] = job.allocation[+place];
      }
      // Scotch may overfill a node even with -b0, which saves hops but cannot be launched.
      if (slotsOf(nodeOf).some((slot) => slot >= job.ranksPerNode)) return [];
      return { meanHops: loadsOf(job, { name: "Scotch", nodeOf }).meanHops, seconds };
    });
    if (runs.length === 0) throw new Error("Every mapping of Scotch's overfills a node.");
    return runs.sort((a, b) => a.meanHops - b.meanHops)[0];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Scotch's source graph format: ranks from 0, with weights on the edges. */
function scotchGraph({ traffic }: Job): string {
  const { ranks, starts, partner, weight } = partnersOf(traffic);
  const edges = range(ranks).map((rank) =>
    traffic.toAll > 0
      ? range(ranks).flatMap((other) => (other === rank ? [] : `1 ${other}`))
      : range(starts[rank], starts[rank + 1]).map((row) => `${weight[row]} ${partner[row]}`),
  );
  const lines = edges.map((own) => [own.length, ...own].join(" "));
  return ["0", `${ranks} ${edges.flat().length}`, "0 010", ...lines, ""].join("\n");
}

export const torusTarget = (sizes: readonly number[]) =>
  `${sizes.length > 3 ? `torusXD ${sizes.length}` : `torus${sizes.length}D`} ${sizes.join(" ")}`;

/** From the top: pods, leaves in a pod, hosts on a leaf. Each level up is two more hops. */
export const treeTarget = (levels: readonly number[]) =>
  `tleaf ${levels.length} ${levels.map((size) => `${size} 2`).join(" ")}`;
