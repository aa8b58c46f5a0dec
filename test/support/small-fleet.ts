import { historyFromRows } from "../../kernel-lib/src/fleet/history/from-rows";
import type { Surface } from "../../kernel-lib/src/views/shared/drawing";
import { LIGHT_THEME } from "../../kernel-lib/src/views/shared/theme";

export const day = (index: number) => Date.UTC(2024, 0, 1 + index);

/**
 * Synthetic: nodes a, b and c over 40 days. Node b is hot on day 20, and cold in the marked job of
 * day 25; c misses day 15; a and c have a change on day 30.
 */
export function smallFleet() {
  const rows = ["a", "b", "c"].flatMap((node) =>
    Array.from({ length: 40 }, (_, index) => ({
      cluster: "tiny",
      node,
      cpu: 0,
      jobid: `job${index}`,
      time: new Date(day(index)),
      temperature: 60 + (index % 3) + (node === "b" ? ({ 20: 20, 25: -20 }[index] ?? 0) : 0),
      frequency: 2 + (index % 4) / 100,
    })).filter(({ jobid }) => node !== "c" || jobid !== "job15"),
  );
  return historyFromRows(rows, {
    synthetic: true,
    changelog: [
      { date: "2024-01-31", cluster: "tiny", node: "a/c", type: "site", description: "new fans" },
    ],
    outliers: [
      { date: "2024-01-26", cluster: "tiny", node: "b", jobid: "job25", description: "door open" },
    ],
  });
}

export const surface: Surface = { width: 870, theme: LIGHT_THEME, rasterToUrl: () => "" };
