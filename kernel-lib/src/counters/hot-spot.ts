import type { Topology } from "../topology/topology";

const FRAMES_PER_MOVE = 5;
const UNREACHED = -1;

/**
 * Endless heat maps, from 0 to 1 for each node, of a spot that travels from one random host to the
 * next. Distances are hops, so any topology will do. The array is reused.
 */
export function* hotSpot(topology: Topology, random: () => number): Generator<Float32Array, never> {
  const { nodes } = topology;
  const all = nodes.map((_, node) => node);
  const hosts = all.filter((node) => nodes[node].kind === "host");
  const stops = hosts.length > 0 ? hosts : all;
  const anyStop = (): number => stops[Math.floor(random() * stops.length)];

  let centre = anyStop();
  const farthest = hopsFrom(topology, centre).reduce((a, b) => Math.max(a, b), 0);
  const radius = Math.max(1.2, farthest / 5);
  const heatAround = (node: number): Float32Array =>
    Float32Array.from(hopsFrom(topology, node), (hops) =>
      hops === UNREACHED ? 0 : Math.exp(-((hops / radius) ** 2)),
    );

  const heat = new Float32Array(nodes.length);
  let before = heatAround(centre);
  for (;;) {
    for (const next of route(topology, centre, anyStop(), Math.ceil(radius / 3))) {
      const after = heatAround((centre = next));
      for (let frame = 0; frame < FRAMES_PER_MOVE; frame++) {
        for (let node = 0; node < heat.length; node++) {
          heat[node] = before[node] + ((after[node] - before[node]) * frame) / FRAMES_PER_MOVE;
        }
        yield heat;
      }
      before = after;
    }
  }
}

/** Every `stride`th node of a shortest way, and its end. With no way there, just the end. */
function route(topology: Topology, start: number, end: number, stride: number): number[] {
  const { starts, to } = topology.links;
  const hops = hopsFrom(topology, end);
  const way: number[] = [];
  for (let node = start; hops[node] > 1;) {
    let link = starts[node];
    while (hops[to[link]] !== hops[node] - 1) link++;
    node = to[link];
    if (hops[node] % stride === 0) way.push(node);
  }
  return [...way, end];
}

function hopsFrom({ nodes, links }: Topology, start: number): Int32Array {
  const hops = new Int32Array(nodes.length).fill(UNREACHED);
  const queue = [start];
  hops[start] = 0;
  for (const node of queue) {
    for (let link = links.starts[node]; link < links.starts[node + 1]; link++) {
      const next = links.to[link];
      if (hops[next] !== UNREACHED) continue;
      hops[next] = hops[node] + 1;
      queue.push(next);
    }
  }
  return hops;
}
