import { expect } from "vitest";
import { describeLink } from "../../kernel-lib/src/network/topology/find";
import { topologyFromBytes, type ParseOptions } from "../../kernel-lib/src/network/topology/parse";
import type { Topology } from "../../kernel-lib/src/network/topology/topology";

export const fileOf = (text: string, name = "net") => ({
  name,
  bytes: new TextEncoder().encode(text),
});

export const parse = (text: string, options?: ParseOptions) =>
  topologyFromBytes(fileOf(text), options);

export const linkTexts = (topology: Topology) =>
  Array.from(topology.links.from, (_, link) => describeLink(topology, link));

export function census({ nodes, links }: Topology) {
  const count = (kind: string) => nodes.filter((node) => node.kind === kind).length;
  return [count("host"), count("switch"), count("other"), links.length / 2];
}

/** Checks everything that the type `Topology` promises. */
export function expectSound({ nodes, links }: Topology) {
  const { from, to, port, portNames, reverse, starts } = links;
  expect(new Set(nodes.map(({ id }) => id)).size).toBe(nodes.length);
  expect(starts.length).toBe(nodes.length + 1);
  expect(starts[nodes.length]).toBe(links.length);
  const isSound = (node: number, link: number) =>
    starts[node] <= link &&
    link < starts[node + 1] &&
    port[link] < portNames.length &&
    reverse[link] !== link &&
    reverse[reverse[link]] === link &&
    to[reverse[link]] === node;
  expect(from.every(isSound)).toBe(true);
}

export const SAMPLES = {
  conf: `# Two leaves, and a login node on both
SwitchName=top Switches=leaf[1-2] LinkSpeed=100
switchname=leaf1 NODES=r[0-1]n[01-02],login # the first row
SwitchName = leaf2 \\
  Nodes="gpu7,login"
`,
  yaml: `- topology: plain
  flat: true
- topology: cube
  torus3d:
    toruses:
      - name: pod
        dims: { x: 3, y: 2, z: 1 }
        nodes: c[001-006]
- topology: main
  cluster_default: true
  tree:
    switches:
      - switch: top
        children: "007"
      - switch: 007
        nodes: c[001-003]
- topology: loops
  ring:
    rings:
      - ring: first
        nodes: c[001-004]
`,
  fabric: `vendid=0x2c9
Switch\t8 "S-00000000000000a1"\t# "MF0;edge-1:MQM8700/U1" enhanced port 0 lid 1 lmc 0
[10]\t"H-00000000000000b1"[1](b1) \t# "ash mlx5_0" lid 2 4xHDR
[2]\t"H-00000000000000b2"[1](b2) \t# "ash mlx5_1" lid 3 4xHDR
[3]\t"S-00000000000000a2"[1]\t# "" lid 4 4xHDR
[4][ext 1]\t"S-00000000000000a2"[2]\t# "" lid 4 4xHDR

Switch\t8 "S-00000000000000a2"\t# "" base port 0 lid 4 lmc 0
[1]\t"S-00000000000000a1"[3]\t# "MF0;edge-1:MQM8700/U1" lid 1 4xHDR
[2]\t"S-00000000000000a1"[4][ext 1]\t# "MF0;edge-1:MQM8700/U1" lid 1 4xHDR

Ca\t1 "H-00000000000000b1"\t# "ash mlx5_0"
[1](b1) \t"S-00000000000000a1"[10]\t# lid 2 lmc 0 "MF0;edge-1:MQM8700/U1" lid 1 4xHDR

Ca\t1 "H-00000000000000b2"\t# "ash mlx5_1"
[1](b2) \t"S-00000000000000a1"[2]\t# lid 3 lmc 0 "MF0;edge-1:MQM8700/U1" lid 1 4xHDR
`,
  ports: `CA 2 1 0x00000000000000b1 4x HDR - SW 1 5 0x00000000000000a1 ( 'localhost HCA-1' - 'edge' )
CA 3 1 0x00000000000000b2 4x HDR - SW 1 6 0x00000000000000a1 ( 'localhost HCA-1' - 'edge' )
SW 1 5 0x00000000000000a1 4x HDR - CA 2 1 0x00000000000000b1 ( 'edge' - 'localhost HCA-1' )
SW 1 6 0x00000000000000a1 4x HDR - CA 3 1 0x00000000000000b2 ( 'edge' - 'localhost HCA-1' )
SW 1 7 0x00000000000000a1 4x ???      'edge'
`,
  csv: "Source;Source Port;Target;speed\nn1;eth0;leaf1;25\nn2;eth0;leaf1;25\n",
  json: `{"nodes": [{"id": 1}, {"id": 2, "kind": "switch", "rack": "r1"}],
"grid": {"sizes": [2, 1], "wraps": false},
"edges": [{"source": 1, "target": 2}]}`,
};
