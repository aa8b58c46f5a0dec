import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import { onTestFinished } from "vitest";
import { day } from "./small-fleet";

export function scratchFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-report-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function contentsOf(folder: string): Record<string, string> {
  const read = (name: string) => readFileSync(path.join(folder, name), "latin1");
  return Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)]));
}

/** Synthetic: of three nodes, the second is hot on the last day and the third stops on day 20. */
export function troubledRows({ cluster = "tiny", nodes = ["1", "2", "3"], days = 30 } = {}) {
  return nodes.flatMap((node, which) =>
    Array.from({ length: which === 2 ? Math.min(days, 20) : days }, (_, index) => ({
      cluster,
      node,
      jobid: `job${index}`,
      time: new Date(day(index)).toISOString().slice(0, 19),
      temperature: 60 + (index % 3) + (which === 1 && index === days - 1 ? 30 : 0),
      power: 100 + (index % 4),
    })),
  );
}

/** Synthetic: of eight nodes, 3 and 4 are hotter from day 30, and 7 in the last 3 of 100 days. */
export function shiftedRows() {
  const noise = randomNormal.source(randomLcg(1))(0, 0.5);
  const heat = (node: number, index: number) =>
    ([3, 4].includes(node) && index >= 30 ? 10 : 0) + (node === 7 && index >= 97 ? 20 : 0);
  return [1, 2, 3, 4, 5, 6, 7, 8].flatMap((node) =>
    Array.from({ length: 100 }, (_, index) => ({
      cluster: "tiny",
      node: `${node}`,
      jobid: `job${index}`,
      time: new Date(Date.UTC(2024, 0, 1 + index)).toISOString(),
      temperature: 60 + noise() + heat(node, index),
    })),
  );
}
