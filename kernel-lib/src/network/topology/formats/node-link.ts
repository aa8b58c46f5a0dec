import { FleetlensError } from "../../../core/error";
import { unknownName } from "../../../core/names";
import type { Layout, Table } from "../../../core/table/table";
import { TopologyBuilder } from "../builder";
import { checkSize } from "../limits";
import { rateNamed } from "../rate";
import type { Cable, NodeKind, Topology } from "../topology";
import { TextColumns } from "./columns";

const nodeColumns = new TextColumns(
  {
    id: ["id", "node", "node_id", "guid"],
    kind: ["kind", "type", "role"],
    name: ["name", "label"],
    host: ["host", "hostname"],
    device: ["device"],
    group: ["group", "rack", "pod", "block"],
    lids: ["lids", "lid"],
  },
  [],
  "",
);
const linkColumns = new TextColumns(
  {
    from: ["from", "source", "src", "node1"],
    to: ["to", "target", "dst", "dest", "destination", "node2"],
    fromPort: ["from_port", "source_port", "src_port", "port1"],
    toPort: ["to_port", "target_port", "dst_port", "dest_port", "destination_port", "port2"],
    rate: ["rate", "link_rate"],
  },
  ["from", "to"],
  "A topology is a table of cables, a Slurm topology file, the output of ibnetdiscover or " +
    "iblinkinfo, a Boxfish meta file, or JSON.",
);
export const nodeLayout: Layout = nodeColumns;
export const linkLayout: Layout = linkColumns;

const HOST = /^(?:host|node|compute|server|login|storage|gpu|ca|hca|adapter)$/i;
const OTHER = /^(?:other|router|gateway)$/i;
const SWITCH = /(?:^|[^a-z])(?:sw|switch|leaf|spine|core|tor)(?:[^a-z]|$)/i;

type CableRow = Pick<Cable, "from" | "to"> & Partial<Cable> & { readonly row: number };

/** With no table of nodes, the nodes are those that the links name. */
export function topologyFromTables(name: string, nodes?: Table, links?: Table): Topology {
  checkSize(nodes?.length ?? 0, links?.length ?? 0, { file: name });
  const builder = new TopologyBuilder();
  const guessed: string[] = [];
  const guessKind = (id: string): NodeKind => {
    if (!SWITCH.test(id)) return "host";
    guessed.push(id);
    return "switch";
  };
  if (nodes) addNodes(builder, nodes, guessKind);
  if (links) {
    const rows = cableRows(links, (id, row) => {
      const index = builder.indexOf(id);
      if (index !== undefined) return index;
      if (nodes) return nodeByPosition(builder, nodes, id, links, row);
      return builder.addNode({ id, kind: guessKind(id) }, links.placeOf(row));
    });
    const rateText = linkColumns.reader(links, "rate");
    const unknownRates = new Set<string>();
    for (const { from, to, row, ...ports } of withoutMirrors(rows, builder)) {
      const text = rateText(row);
      const rate = text === undefined ? undefined : rateNamed(text);
      if (text !== undefined && !rate) unknownRates.add(text);
      builder.addCable(from, to, { ...ports, rate, place: links.placeOf(row) });
    }
    builder.warnOf("Rates that are not written like 4xEDR are left out", [...unknownRates]);
  }
  builder.warnOf("With no kind given, these are taken for switches by their names", guessed);
  for (const warning of [nodes, links].flatMap((table) => table?.warnings ?? [])) {
    builder.warn(warning);
  }
  return builder.finish(name);
}

function addNodes(
  builder: TopologyBuilder,
  table: Table,
  guessKind: (id: string) => NodeKind,
): void {
  const roles = ["id", "kind", "name", "host", "device", "group", "lids"] as const;
  const readers = roles.map((role) => nodeColumns.reader(table, role));
  const unknownKinds = new Set<string>();
  for (let row = 0; row < table.length; row++) {
    const [given, kind, name, host, device, group, addresses] = readers.map((read) => read(row));
    const lids = addresses?.match(/0x[\da-f]+|\d+/gi)?.map(Number);
    const id = given ?? name ?? host;
    if (id === undefined) throw new FleetlensError("A node needs an id.", table.placeOf(row));
    const details = {
      ...(host && { host }),
      ...(device && { device }),
      ...(group && { group }),
      ...(lids && { lids }),
    };
    const node = { id, kind: kind ? kindNamed(kind) : guessKind(name ?? id), name, ...details };
    builder.addNode(node, table.placeOf(row));
    if (kind && node.kind === "other" && !OTHER.test(kind)) unknownKinds.add(kind);
  }
  builder.warnOf('These kinds are neither "host" nor "switch", so they are "other"', [
    ...unknownKinds,
  ]);
}

function kindNamed(kind: string): NodeKind {
  if (HOST.test(kind)) return "host";
  return SWITCH.test(kind) ? "switch" : "other";
}

/** Where nodes have names but no ids, as in D3's files, links give their positions from 0. */
function nodeByPosition(
  builder: TopologyBuilder,
  nodes: Table,
  id: string,
  links: Table,
  row: number,
): number {
  const hasIds = nodeColumns.reader(nodes, "id")(0) !== undefined;
  if (!hasIds && /^\d+$/.test(id) && Number(id) < nodes.length) return Number(id);
  const known = Array.from({ length: nodes.length }, (_, index) => builder.nodeAt(index).id);
  throw unknownName("node", id, known, links.placeOf(row));
}

function cableRows(table: Table, indexOf: (id: string, row: number) => number): CableRow[] {
  const roles = ["from", "to", "fromPort", "toPort"] as const;
  const readers = roles.map((role) => linkColumns.reader(table, role));
  return Array.from({ length: table.length }, (_, row) => {
    const [from, to, fromPort, toPort] = readers.map((read) => read(row));
    if (from === undefined || to === undefined) {
      throw new FleetlensError("A link needs a node at each end.", table.placeOf(row));
    }
    return { from: indexOf(from, row), to: indexOf(to, row), fromPort, toPort, row };
  });
}

/**
 * Drops the second listing of a cable, from its other end. Without ports, that could as well be a
 * parallel cable, so it is dropped only if every row has such a mirror.
 */
function withoutMirrors(rows: readonly CableRow[], builder: TopologyBuilder): readonly CableRow[] {
  const awaited = new Map<string, number>();
  const isFirst = rows.map(({ from, to, fromPort = "", toPort = "" }) => {
    const [near, far] = [`${from} ${fromPort}`, `${to} ${toPort}`];
    const [key, mirror] = [`${near}\n${far}`, `${far}\n${near}`];
    const count = awaited.get(key) ?? 0;
    if (count > 0) awaited.set(key, count - 1);
    else awaited.set(mirror, (awaited.get(mirror) ?? 0) + 1);
    return count === 0;
  });
  const firsts = rows.filter((_, row) => isFirst[row]);
  if (rows.length === 0 || firsts.length * 2 !== rows.length) {
    return rows.filter(({ fromPort, toPort }, row) => isFirst[row] || !(fromPort ?? toPort));
  }
  builder.warn("Every link is listed in both directions, so each pair is taken as one cable.");
  return firsts;
}
