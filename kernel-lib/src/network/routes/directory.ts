import type { Topology } from "../topology/topology";
import { NO_PORT, UNREAD } from "./routes";

/** In place of an address: the dump does not say whose the LID is, or it is no adapter of ours. */
const [UNNAMED, FOREIGN] = [0, -1];
const LID_COUNT = 1 << 16;

/** Turns tables by LID into tables by address: by the GUIDs in them, or else the topology's LIDs. */
export class Directory {
  /** The descriptions of the ports that the tables name and the topology lacks, by GUID. */
  readonly strangers: Map<string, string> = new Map<string, string>();
  /** The GUIDs of the topology's switches that the tables lead to. */
  readonly switchesNamed: Set<string> = new Set<string>();
  /** With an LMC above 0. Only the lowest of a port's LIDs is followed. */
  hasSeveralLids = false;
  /** Some entry was matched by the topology's LID alone. */
  reliedOnLids = false;

  private readonly switches = new Set<string>();
  private readonly byGuid = new Map<string, number>();
  /** Only for adapters whose port GUIDs the topology does not give. */
  private readonly byDescription = new Map<string, number>();
  /** The LID of each address in the topology, and in the tables; 0 for none. */
  private readonly cabledLids: Uint16Array;
  private readonly dumpedLids: Uint16Array;
  /** The address that each LID stands for in the table being read, and whether any has named it. */
  private readonly owners = new Int32Array(LID_COUNT);
  private readonly isNamed = new Uint8Array(LID_COUNT);

  constructor({ nodes, links }: Topology, addresses: Uint32Array) {
    const size = addresses.reduce((most, address) => Math.max(most, address), 0) + 1;
    this.cabledLids = new Uint16Array(size);
    this.dumpedLids = new Uint16Array(size);
    for (const { id, kind } of nodes) if (kind === "switch") this.switches.add(id);
    addresses.forEach((address, link) => {
      if (address === 0) return;
      const node = links.to[link];
      const { id, name, ports, lids } = nodes[node];
      const number = links.portNames[links.port[links.reverse[link]]];
      const port = ports?.find((one) => one.port === number);
      const isOnlyPort = links.starts[node + 1] - links.starts[node] === 1;
      this.cabledLids[address] = port?.lid ?? (isOnlyPort ? (lids?.[0] ?? 0) : 0);
      if (port?.guid) this.byGuid.set(port.guid, address);
      else if (isOnlyPort) {
        this.byGuid.set(id, address);
        this.byDescription.set(name, address);
      }
    });
  }

  name(lid: number, guid: string | undefined, description: string | undefined): void {
    if (guid === undefined) {
      this.owners[lid] = UNNAMED;
      return;
    }
    const address = this.byGuid.get(guid) ?? this.byDescription.get(description ?? "");
    this.owners[lid] = address ?? FOREIGN;
    this.isNamed[lid] = 1;
    if (address !== undefined) this.byGuid.set(guid, address);
    else if (this.switches.has(guid)) this.switchesNamed.add(guid);
    else if (description !== undefined) this.strangers.set(guid, description || guid);
  }

  /** Moves the entries that name their port out of `byLid`, into a table by address. */
  takeNamed(byLid: Uint8Array): Uint8Array {
    const { owners, dumpedLids } = this;
    const table = new Uint8Array(dumpedLids.length).fill(UNREAD);
    for (let lid = 1; lid < byLid.length; lid++) {
      const address = owners[lid];
      const port = byLid[lid];
      if (address === UNNAMED || port >= UNREAD) continue;
      byLid[lid] = UNREAD;
      if (address === FOREIGN) continue;
      if (owners[lid - 1] === address) this.hasSeveralLids ||= table[address] !== UNREAD;
      if (owners[lid - 1] === address && this.hasSeveralLids) continue;
      table[address] = port;
      dumpedLids[address] = lid;
    }
    return table;
  }

  /** Once all is read, and each port's LID is known: adds entries with no name, and absent ones. */
  fillRest(table: Uint8Array, byLid: Uint8Array): void {
    const { cabledLids, dumpedLids, isNamed } = this;
    for (let address = 1; address < table.length; address++) {
      if (table[address] !== UNREAD) continue;
      const lid = dumpedLids[address] || (isNamed[cabledLids[address]] ? 0 : cabledLids[address]);
      if (lid === 0 || lid >= byLid.length) continue;
      table[address] = byLid[lid];
      if (dumpedLids[address] === 0 && byLid[lid] !== NO_PORT && byLid[lid] !== UNREAD) {
        this.reliedOnLids = true;
      }
    }
  }
}
