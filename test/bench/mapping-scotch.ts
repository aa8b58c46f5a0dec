import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { partnersOf } from "../../kernel-lib/src/tuning/search/partners";
import { loadsOf } from "../../kernel-lib/src/tuning/traffic/loads";
import type { Job } from "../../kernel-lib/src/tuning/traffic/traffic";

export const SCOTCH = "scotch_gmap";

/** The better of Scotch's default and quality strategies, on a 3D torus with a rank a node. */
export function mapWithScotch(job: Job): { meanHops: number; seconds: number } {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens-scotch-"));
  try {
    const files = [join(folder, "traffic.grf"), join(folder, "torus.tgt")];
    writeFileSync(files[0], scotchGraph(job));
    writeFileSync(files[1], `torus3D ${job.topology.grid?.sizes.join(" ")}\n`);
    const runs = [[], ["-cq"]].map((strategy) => {
      const start = performance.now();
      const output = execFileSync(SCOTCH, [...strategy, "-b0", ...files], { encoding: "utf8" });
      const seconds = (performance.now() - start) / 1000;
      const nodeOf = new Uint32Array(job.traffic.ranks);
      for (const [, rank, node] of output.matchAll(/^(\d+)\t(\d+)$/gm)) nodeOf[+rank] = +node;
      return { meanHops: loadsOf(job, { name: "Scotch", nodeOf }).meanHops, seconds };
    });
    return runs.sort((a, b) => a.meanHops - b.meanHops)[0];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Scotch's source graph format: ranks from 0, with weights on the edges. */
function scotchGraph({ traffic }: Job): string {
  const { ranks, starts, partner, weight } = partnersOf(traffic);
  const lines = Array.from({ length: ranks }, (_, rank) => {
    const others = Array.from(partner.subarray(starts[rank], starts[rank + 1]));
    const edges = others.map((other, index) => `${weight[starts[rank] + index]} ${other}`);
    return [others.length, ...edges].join(" ");
  });
  return ["0", `${ranks} ${partner.length}`, "0 010", ...lines, ""].join("\n");
}
