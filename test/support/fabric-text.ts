import { createHash } from "node:crypto";
import { range } from "d3-array";

/** A node whose description has a space is an adapter, as in `cn1 mlx5_0`. Any other is a switch. */
export interface Cable {
  from: string;
  fromPort: number;
  to: string;
  toPort: number;
  rate: string;
}

/**
 * Cables as ibnetdiscover prints them. A node's GUID follows from its description, or from the word
 * that `serials` gives it, as for a replaced adapter.
 */
export function writeIbnetdiscover(
  cables: Cable[],
  { time = "", serials = {}, firstLid = 1 } = {},
) {
  const nodes = new Map();
  const nodeOf = (name: string) => {
    if (!nodes.has(name)) {
      const hash = createHash("md5").update(serials[name] ?? name);
      const guid = `b8${hash.digest("hex").slice(0, 13)}0`;
      const isSwitch = !name.includes(" ");
      const [id, lid] = [`${isSwitch ? "S" : "H"}-${guid}`, firstLid + nodes.size];
      nodes.set(name, { name, guid, isSwitch, id, lid, lines: [] });
    }
    return nodes.get(name);
  };
  const portOf = ({ isSwitch, guid }, port: number) =>
    isSwitch ? `[${port}]` : `[${port}](${guid.slice(0, -1)}${port}) `;
  const plug = (near, port, far, farPort, rate) => {
    const own = near.isSwitch ? "" : `lid ${near.lid} lmc 0 `;
    const comment = `${own}"${far.name}" lid ${far.lid} ${rate}`;
    near.lines[port] =
      `${portOf(near, port)}\t"${far.id}"${portOf(far, farPort)}\t\t# ${comment}\n`;
  };
  for (const { from, fromPort, to, toPort, rate } of cables) {
    plug(nodeOf(from), fromPort, nodeOf(to), toPort, rate);
    plug(nodeOf(to), toPort, nodeOf(from), fromPort, rate);
  }
  const paragraphs = [...nodes.values()]
    .sort((a, b) => b.isSwitch - a.isSwitch)
    .map(({ name, guid, isSwitch, id, lid, lines }) => {
      const ports = Math.max(lines.length - 1, isSwitch ? 40 : 1);
      const heading = isSwitch
        ? `switchguid=0x${guid}(${guid})\nSwitch\t${ports} "${id}"\t\t# "${name}" enhanced port 0 lid ${lid} lmc 0`
        : `caguid=0x${guid}\nCa\t${ports} "${id}"\t\t# "${name}"`;
      return `\nvendid=0x2c9\ndevid=0x0\nsysimgguid=0x${guid}\n${heading}\n${lines.join("")}`;
    });
  return `#\n# Topology file: generated on ${time}\n#\n# Synthetic\n${paragraphs.join("")}`;
}

/**
 * Leaves with `cn1 mlx5_0`, … on their first ports, and then cables to every spine, which has each
 * leaf on the ports of its number. With several `rails`, a host has an adapter on so many leaves.
 */
export function twoLevels({
  leaves = 8,
  spines = 4,
  hosts = 8,
  parallel = 1,
  rails = 1,
} = {}): Cable[] {
  const rate = "4xHDR";
  return range(leaves).flatMap((leaf) => [
    ...range(hosts).map((at) => {
      const to = `cn${Math.floor(leaf / rails) * hosts + at + 1} mlx5_${leaf % rails}`;
      return { from: `leaf${leaf + 1}`, fromPort: at + 1, to, toPort: 1, rate };
    }),
    ...range(spines * parallel).map((at) => ({
      from: `leaf${leaf + 1}`,
      fromPort: hosts + at + 1,
      to: `spine${Math.floor(at / parallel) + 1}`,
      toPort: leaf * parallel + (at % parallel) + 1,
      rate,
    })),
  ]);
}

/** Changes the cables whose text, as in `leaf1[9] spine1[1]`, matches. Null takes them away. */
export function edited(cables: Cable[], ...edits: [RegExp, Partial<Cable> | null][]): Cable[] {
  return cables.flatMap((cable) => {
    const text = `${cable.from}[${cable.fromPort}] ${cable.to}[${cable.toPort}]`;
    const [, change = {}] = edits.find(([pattern]) => pattern.test(text)) ?? [];
    return change ? [{ ...cable, ...change }] : [];
  });
}
