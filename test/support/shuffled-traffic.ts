import { randomLcg } from "d3-random";
import { coordinatesOf, nodeAt, nodeCountOf } from "../../kernel-lib/src/network/topology/grid";
import type { Traffic } from "../../kernel-lib/src/tuning/traffic/traffic";

type Pair = readonly [source: number, target: number];

/** A message for each pair, with the ranks renumbered at random so that their order tells nothing. */
export function shuffledTraffic(name: string, ranks: number, pairs: Pair[], seed: number): Traffic {
  const random = randomLcg(seed);
  const keys = Array.from({ length: ranks }, random);
  const numbers = keys.map((_, rank) => rank).sort((a, b) => keys[a] - keys[b]);
  const rows = pairs
    .map(([source, target]) => [numbers[source], numbers[target]])
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return {
    name,
    unit: "messages",
    ranks,
    source: Uint32Array.from(rows, ([source]) => source),
    target: Uint32Array.from(rows, ([, target]) => target),
    volume: new Float64Array(rows.length).fill(1),
    toAll: 0,
    synthetic: true,
  };
}

export function shuffledHalo(sizes: number[], seed = 1, periodic = true): Traffic {
  const ranks = nodeCountOf(sizes);
  const pairs = Array.from({ length: ranks }, (_, rank) =>
    sizes.flatMap((size, axis) =>
      [1, -1].flatMap((step): Pair[] => {
        const there = coordinatesOf(sizes, rank);
        const next = there[axis] + step;
        there[axis] = (next + size) % size;
        return periodic || there[axis] === next ? [[rank, nodeAt(sizes, there)]] : [];
      }),
    ),
  );
  const name = `${periodic ? "" : "open "}halo ${sizes.join("×")}`;
  return shuffledTraffic(name, ranks, pairs.flat(), seed);
}

/** Random points in a cube, each of which sends to its six nearest. */
export function shuffledPoints(ranks: number, seed = 1): Traffic {
  const random = randomLcg(seed + 1000);
  const points = Array.from({ length: ranks }, () => [random(), random(), random()]);
  const pairs = points.flatMap(([x, y, z], rank) => {
    const squares = points.map(([a, b, c]) => (a - x) ** 2 + (b - y) ** 2 + (c - z) ** 2);
    const limit = Float64Array.from(squares).sort()[6];
    return squares.flatMap((square, other): Pair[] =>
      other !== rank && square <= limit ? [[rank, other]] : [],
    );
  });
  return shuffledTraffic(`${ranks} points`, ranks, pairs, seed);
}

/** A pattern with its ranks renumbered. */
export function shuffledPattern(traffic: Traffic, seed = 1): Traffic {
  const { name, ranks, source, target, volume, toAll } = traffic;
  const pairs = [...volume].flatMap((count, row) =>
    Array.from({ length: count }, (): Pair => [source[row], target[row]]),
  );
  return { ...shuffledTraffic(`shuffled ${name}`, ranks, pairs, seed), toAll };
}
