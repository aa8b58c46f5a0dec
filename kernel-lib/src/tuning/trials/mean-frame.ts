import { group } from "d3-array";
import type { Counter, Frame, Values } from "../../network/counters/frame";

/** Each node's and link's mean over the frames that have a value for it. Undefined for no frames. */
export function meanFrame(frames: readonly Frame[], label: string): Frame | undefined {
  if (frames.length === 0) return undefined;
  const counters = [...countersByName(frames).values()].map((run): Counter => {
    const links = run.flatMap((counter) => counter.links ?? []);
    return {
      ...run[0],
      nodes: meanValues(run.map((counter) => counter.nodes)),
      ...(links.length > 0 && { links: meanValues(links) }),
    };
  });
  return { label, counters, ...(frames.some((frame) => frame.synthetic) && { synthetic: true }) };
}

export function countersByName(frames: readonly Frame[]): Map<string, Counter[]> {
  return group(
    frames.flatMap(({ counters }) => counters),
    ({ name }) => name,
  );
}

function meanValues(run: readonly Values[]): Values {
  const sums = new Float64Array(run[0].values.length);
  const counts = new Uint32Array(sums.length);
  for (const { values } of run) {
    for (let index = 0; index < values.length; index++) {
      if (Number.isNaN(values[index])) continue;
      sums[index] += values[index];
      counts[index] += 1;
    }
  }
  return { values: sums.map((sum, index) => sum / counts[index]) };
}
