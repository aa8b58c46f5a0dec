import { createHash } from "node:crypto";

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
