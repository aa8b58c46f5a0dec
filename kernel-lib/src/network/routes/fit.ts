import { FleetlensError, quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { listNames } from "../../core/names";
import type { Topology } from "../topology/topology";
import { Directory } from "./directory";
import type { DumpedTable, DumpListener } from "./dump-scanner";
import { addressesOf, UNREAD, type Routes } from "./routes";

interface Fitted {
  readonly node: number;
  readonly dumped: DumpedTable;
  readonly table: Uint8Array;
}

const TOGETHER = "Save the topology and the tables from one fabric, one straight after the other.";

/** Fits the tables of a dump to a topology, and refuses those that are not its own. */
export class RoutesFitter implements DumpListener {
  private readonly addresses: Uint32Array;
  private readonly directory: Directory;
  private readonly switches = new Map<string, number>();
  private readonly fitted: Fitted[] = [];
  private readonly foreign = new Map<string, string>();
  private readonly distrusted = new Set<string>();
  private readonly asides = new Map<string, { first: string; count: number }>();
  /** The switches whose own LID, which they send to port 0, is not the topology's. */
  private readonly renumbered: string[] = [];
  /** The LIDs that the first table has an entry for, for a dump that names none. */
  private firstPorts?: Uint8Array;

  constructor(private readonly topology: Topology) {
    topology.nodes.forEach(({ id, kind }, node) => {
      if (kind === "switch" && /^0x[\da-f]{16}$/.test(id)) this.switches.set(id, node);
    });
    if (this.switches.size === 0) {
      throw new FleetlensError(
        `Forwarding tables go by GUIDs and port numbers, which ${quote(topology.name)} does not have. ` +
          "Give the output of ibnetdiscover or iblinkinfo as the topology.",
      );
    }
    this.addresses = addressesOf(topology);
    this.directory = new Directory(topology, this.addresses);
  }

  name(lid: number, guid: string | undefined, description: string | undefined): void {
    this.directory.name(lid, guid, description);
  }

  table(dumped: DumpedTable): void {
    const node = this.switches.get(dumped.guid);
    if (node === undefined) {
      this.foreign.set(dumped.guid, dumped.name);
      return;
    }
    const { name, lids } = this.topology.nodes[node];
    if (lids && dumped.ports.includes(0) && dumped.ports[lids[0]] !== 0) this.renumbered.push(name);
    this.firstPorts ??= dumped.ports.slice();
    this.fitted.push({ node, dumped, table: this.directory.takeNamed(dumped.ports) });
  }

  distrust(guid: string): void {
    this.distrusted.add(guid);
  }

  aside(kind: string, text: string): void {
    const { first = text, count = 0 } = this.asides.get(kind) ?? {};
    this.asides.set(kind, { first, count: count + 1 });
  }

  finish(name: string): Routes {
    this.checkSwitches(name);
    const tables = this.joinTables();
    const absent = [...this.switches.values()].filter((node) => !tables[node]);
    this.checkDelivery(name, tables);
    this.checkWhole(absent);
    return { name, tables, addresses: this.addresses, warnings: this.warnings(absent) };
  }

  private checkSwitches(file: string): void {
    const { fitted, foreign, topology } = this;
    if (fitted.length + foreign.size === 0) {
      const cause = "It has only multicast tables. Save the unicast ones, without -M.";
      throw new FleetlensError(cause, { file });
    }
    if (foreign.size < fitted.length) return;
    throw new FleetlensError(
      `These are the tables of another fabric: ${quote(topology.name)} lacks the GUIDs of ` +
        `${formatCount(foreign.size)} of their ${switchCount(foreign.size + fitted.length)} ` +
        `(${listNames([...foreign.values()])}). ${TOGETHER}`,
      { file },
    );
  }

  /** A switch may come twice, as when its LIDs were dumped a range at a time. */
  private joinTables(): (Uint8Array | undefined)[] {
    const tables = this.topology.nodes.map((): Uint8Array | undefined => undefined);
    for (const { node, dumped, table } of this.fitted) {
      if (this.distrusted.has(dumped.guid)) continue;
      this.directory.fillRest(table, dumped.ports);
      tables[node]?.forEach((port, address) => {
        if (table[address] === UNREAD) table[address] = port;
        if (port === UNREAD || port === table[address]) return;
        throw new FleetlensError(
          `${quote(dumped.name)} has an earlier table that differs. Give the tables of one time only.`,
          dumped.place,
        );
      });
      tables[node] = table;
    }
    return tables;
  }

  /** Whatever the routing, a switch sends to its own hosts on the ports that they are cabled to. */
  private checkDelivery(file: string, tables: Routes["tables"]): void {
    const { links, name } = this.topology;
    let [right, wrong] = [0, 0];
    this.addresses.forEach((address, link) => {
      const port = tables[links.from[link]]?.[address] ?? UNREAD;
      if (port === Number(links.portNames[links.port[link]])) right++;
      else if (port < UNREAD) wrong++;
    });
    const { reliedOnLids, strangers, switchesNamed } = this.directory;
    const isUnnamed = reliedOnLids && switchesNamed.size === 0;
    if (isUnnamed && (wrong > right || this.renumbered.length > 0)) {
      throw new FleetlensError(
        `The tables name no GUIDs, and their LIDs are not those of ${quote(name)}. ` +
          "Save them without -n, or save the topology again.",
        { file },
      );
    }
    const isKnown = (table?: Uint8Array): boolean => !!table?.some((port) => port < UNREAD);
    if (wrong <= right && (strangers.size === 0 || tables.some(isKnown))) return;
    const cause =
      wrong > right
        ? `${formatCount(wrong)} of ${countOf(wrong + right, "adapter")} are on other ports in it`
        : "it has none of their hosts";
    throw new FleetlensError(`These are not the tables of ${quote(name)}: ${cause}. ${TOGETHER}`, {
      file,
    });
  }

  /** dump_fts lists every switch that it can reach, so one that its tables lead to was cut off. */
  private checkWhole(absent: readonly number[]): void {
    const files = this.fitted.flatMap(({ dumped }) =>
      dumped.isDirected ? [dumped.place.file] : [],
    );
    const file = files.find((one, index) => one === files[index + 1]);
    const { switchesNamed } = this.directory;
    const lost = absent
      .map((node) => this.topology.nodes[node])
      .filter(({ id, lids = [] }) => {
        const isListed = lids.some((lid) => (this.firstPorts?.[lid] ?? UNREAD) < UNREAD);
        const wasUp = switchesNamed.size > 0 ? switchesNamed.has(id) : isListed;
        return wasUp && !this.distrusted.has(id);
      });
    if (file === undefined || lost.length === 0) return;
    throw new FleetlensError(
      `The dump is cut short: it has no table for ${switchCount(lost.length)} that it has routes ` +
        `to (${listNames(lost.map(({ name }) => name))}). Run dump_fts again. To read only some ` +
        "switches, give each one's table in a file of its own.",
      { file },
    );
  }

  private warnings(absent: readonly number[]): string[] {
    const { nodes, name } = this.topology;
    const { strangers, hasSeveralLids, reliedOnLids } = this.directory;
    const unanswered = absent.filter((node) => this.distrusted.has(nodes[node].id));
    const names = (some: readonly number[]): string =>
      listNames(some.map((node) => nodes[node].name));
    const adapters = [...strangers].flatMap(([guid, text]) => (this.foreign.has(guid) ? [] : text));
    const [multicast, warning, other] = ["multicast", "warning", "other"].map((kind) =>
      this.asides.get(kind),
    );
    return [
      unanswered.length > 0 &&
        `The tables of switches that failed to answer are left out: ${names(unanswered)}.`,
      absent.length > 0 &&
        `There is no table for ${formatCount(absent.length)} of ${switchCount(this.switches.size)}, ` +
          `so the paths through them are unknown: ${names(absent)}.`,
      this.foreign.size > 0 &&
        `The tables of switches that ${quote(name)} lacks are left out: ${listNames([...this.foreign.values()])}.`,
      adapters.length > 0 &&
        `The tables lead to ports that ${quote(name)} lacks: ${listNames(adapters)}.`,
      reliedOnLids &&
        `Entries that name no GUID were matched by the LIDs in ${quote(name)}, which must not have changed since.`,
      hasSeveralLids &&
        "Ports have several LIDs (the LMC is above 0). Only the routes to each port's first LID are used.",
      multicast && `Skipped ${countOf(multicast.count, "multicast table")}.`,
      warning &&
        `The tool gave ${countOf(warning.count, "warning")}, first ${quote(warning.first)}.`,
      other &&
        `Skipped ${countOf(other.count, "line")} outside the tables, first ${quote(other.first)}.`,
    ].filter((text) => typeof text === "string");
  }
}

const switchCount = (count: number): string =>
  `${formatCount(count)} switch${count === 1 ? "" : "es"}`;
