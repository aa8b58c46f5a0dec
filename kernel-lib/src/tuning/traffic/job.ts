import { FleetlensError, quote } from "../../core/error";
import { countOf } from "../../core/format";
import { parseNodeList } from "../../core/node-list";
import { badOption, checkValues, theOption, withoutNulls } from "../../core/options";
import { checkRoutesFit, someRoutes, type Routes } from "../../network/routes/routes";
import { axisNames } from "../../network/topology/grid";
import type { Topology } from "../../network/topology/topology";
import { rankCount } from "./limits";
import { hostFinder, hostsOf } from "./machines";
import type { Job, JobOptions, Traffic } from "./traffic";

export const JOB_OPTIONS: readonly string[] = ["ranksPerNode", "nodes", "routing", "routes"];
export const SHORTEST = "shortest";
const TABLES = "tables";

/** Checks the options and fills in their defaults. Options that are not a job's are left alone. */
export function resolveJob(topology: Topology, traffic: Traffic, options: JobOptions = {}): Job {
  checkTraffic(traffic);
  const allocation = allocationOf(topology, options.nodes);
  const fewest = Math.ceil(traffic.ranks / allocation.length);
  checkValues(withoutNulls(options), { ranksPerNode: rankCount, routes: someRoutes });
  const routes = options.routes ?? undefined;
  if (routes) checkRoutesFit(topology, routes);
  const ranksPerNode = options.ranksPerNode ?? fewest;
  if (ranksPerNode < fewest) {
    throw new FleetlensError(
      `${countOf(traffic.ranks, "rank")} do not fit on ${countOf(allocation.length, "node")} at ` +
        `${ranksPerNode} each. Raise ${theOption("ranksPerNode")} to ${fewest}, or take more nodes.`,
    );
  }
  return {
    topology,
    traffic,
    allocation,
    ranksPerNode,
    routing: routingOf(topology, routes, options.routing),
    ...(routes && { routes }),
  };
}

export function allocationOf(topology: Topology, nodes: JobOptions["nodes"]): Uint32Array {
  const find = hostFinder(topology);
  const allocation =
    nodes === undefined
      ? hostsOf(topology)
      : Uint32Array.from(new Set(namesIn(nodes, topology).map((name) => find(name))));
  if (allocation.length > 0) return allocation;
  throw new FleetlensError(
    `The ${nodes === undefined ? "topology" : "allocation"} has no hosts to hold ranks.`,
  );
}

/** The axes that a name such as "zyx" spells, if it has each of the topology's once. */
export function axisOrder({ grid }: Topology, name: string): number[] | undefined {
  if (name.length !== grid?.sizes.length) return undefined;
  const order = Array.from(name.toLowerCase(), (axis) => axisNames(grid.sizes).indexOf(axis));
  return !order.includes(-1) && new Set(order).size === order.length ? order : undefined;
}

/** Names for a menu, the natural order first: all of them up to three axes, and a choice beyond. */
export function axisOrderNames({ grid }: Topology): string[] {
  const axes = grid ? axisNames(grid.sizes) : [];
  const rotations = axes.map((_, first) => [...axes.slice(first), ...axes.slice(0, first)]);
  const orders = rotations.flatMap((order) => [order.join(""), order.toReversed().join("")]);
  return [...new Set(orders)].sort();
}

/** The routings to offer on a topology, the default first. */
export function routingNames(topology: Topology, routes?: Routes): string[] {
  return [...(routes ? [TABLES] : []), ...axisOrderNames(topology), SHORTEST];
}

/** The tables that the job's traffic follows, unless its routing is modelled. */
export function tablesOf({ routing, routes }: Job): Routes | undefined {
  return routing === TABLES ? routes : undefined;
}

/** `tables, from today.dump_fts`, or `shortest (modelled)` */
export function describeRouting(job: Job): string {
  const tables = tablesOf(job);
  return tables ? `${TABLES}, from ${tables.name}` : `${job.routing} (modelled)`;
}

function routingOf(topology: Topology, routes: Routes | undefined, routing: unknown): string {
  const names = routingNames(topology, routes);
  if (routing === undefined) return names[0];
  if (typeof routing === "string" && (names.includes(routing) || axisOrder(topology, routing))) {
    return routing.toLowerCase();
  }
  if (routing === TABLES) {
    throw new FleetlensError(`The routing "${TABLES}" needs them. Give ${theOption("routes")}.`);
  }
  const expected = topology.grid
    ? `"${SHORTEST}" or an order of the axes, such as ${quote(names[0])}`
    : `only "${SHORTEST}"${routes ? ` or "${TABLES}"` : ""} on a topology that is not a torus or mesh`;
  throw badOption("routing", routing, expected);
}

function namesIn(nodes: unknown, topology: Topology): string[] {
  if (Array.isArray(nodes)) return nodes.map(String);
  if (typeof nodes !== "string")
    throw badOption("nodes", nodes, "a node list or an array of names");
  // Bare numbers are nodes by number, so `0,1` is two of them and not one's coordinates.
  if (/^\d[\d,-]*$/.test(nodes)) return parseNodeList(nodes);
  const known = new Set(topology.nodes.flatMap(({ id, name, host }) => [id, name, host]));
  return parseNodeList(nodes, (name) => known.has(name));
}

function checkTraffic(traffic: Partial<Traffic> | undefined): void {
  if (traffic?.volume && traffic.ranks) return;
  throw new FleetlensError(
    'Give the traffic as pattern("halo", { ranks: 512 }) or await readTraffic(file) makes it.',
  );
}
