import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { formatTable } from "../../kernel-lib/src/cli/text";

/** One line of the table: something measured. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  /** The most that `value` may be or, with `moreIsBetter`, the least. */
  readonly target: number;
  readonly moreIsBetter?: boolean;
  readonly unit: string;
  /** What another tool took for the same work, in the same run. */
  readonly peer?: { readonly name: string; readonly value: number };
}

export interface Benchmark {
  /** What `npm run bench -- NAME` matches. */
  readonly name: string;
  /** Why it cannot run here, if it cannot. */
  readonly skip?: string;
  run(): Promise<Figure[]>;
}

export const isMet = ({ value, target, moreIsBetter }: Figure) =>
  moreIsBetter ? value >= target : value <= target;

/** The median time of `work`, in milliseconds, after some runs to warm it up. */
export async function medianTime(work: () => unknown, { warmUps = 1, runs = 5 } = {}) {
  const times: number[] = [];
  for (let run = -warmUps; run < runs; run++) {
    const start = performance.now();
    await work();
    if (run >= 0) times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[Math.floor(runs / 2)];
}

/** Does `work` in a temporary folder that holds `files`. It gets the path for a name in that folder. */
export async function withFiles<T>(
  files: Record<string, string | Iterable<string>>,
  work: (pathOf: (name?: string) => string) => T | Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(path.join(tmpdir(), "fleetlens-bench-"));
  const pathOf = (name = "") => path.join(folder, name);
  try {
    for (const [name, content] of Object.entries(files)) await writeFile(pathOf(name), content);
    return await work(pathOf);
  } finally {
    await rm(folder, { recursive: true });
  }
}

export function formatFigures(figures: readonly Figure[]): string {
  const amount = (value: number, unit: string) => `${Number(value.toPrecision(3))} ${unit}`;
  return formatTable([
    ["benchmark", "figure", "target", "peer", "met"],
    ...figures.map((figure) => [
      figure.name,
      amount(figure.value, figure.unit),
      `${figure.moreIsBetter ? "≥" : "≤"} ${amount(figure.target, figure.unit)}`,
      figure.peer ? `${amount(figure.peer.value, figure.unit)} (${figure.peer.name})` : "",
      isMet(figure) ? "yes" : "NO",
    ]),
  ]).join("\n");
}
