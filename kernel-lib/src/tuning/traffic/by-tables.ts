import { FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import type { Steps } from "../../core/steps";
import {
  attachmentsOf,
  relaysOf,
  sameRail,
  type Attachment,
} from "../../network/routes/attachments";
import { describeBreak } from "../../network/routes/breaks";
import { follower, stepper, type Stepper } from "../../network/routes/follow";
import type { Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";
import { byRows, type Demand } from "./demand";
import { groupBy, membersOf } from "./groups";
import { hostName, machinesOf } from "./machines";

/** The tables do not bring some of a job's traffic to its end, so it has no loads. */
export class Unroutable extends FleetlensError {}

interface Loader {
  add(link: number, volume: number): void;
}

/** No InfiniBand subnet is wider than this, so a longer path is a loop. */
const MOST_HOPS = 64;

/** Sends between machines by the switches' tables, with an equal share on each of the sender's rails. */
export class TableRouter {
  private static readonly known = new WeakMap<Routes, TableRouter>();
  /** Of each machine, by the node that stands for it. */
  readonly rails: readonly (readonly Attachment[])[];
  private readonly step: Stepper;

  private constructor(
    private readonly topology: Topology,
    private readonly routes: Routes,
  ) {
    const relays = relaysOf(topology);
    const adapters = groupBy(machinesOf(topology), topology.nodes.length);
    this.rails = topology.nodes.map((_, machine) =>
      attachmentsOf(topology, relays, [...membersOf(adapters, machine)]).filter(
        ({ up }) => up >= 0,
      ),
    );
    this.step = stepper(topology, routes);
  }

  static of(topology: Topology, routes: Routes): TableRouter {
    const router = this.known.get(routes) ?? new TableRouter(topology, routes);
    this.known.set(routes, router);
    return router;
  }

  /** False if some of it does not arrive. */
  send(from: number, to: number, volume: number, loader: Loader): boolean {
    if (from === to) return true;
    const [sending, receiving] = [this.rails[from], this.rails[to]];
    const share = volume / sending.length;
    let arrives = sending.length > 0 && receiving.length > 0;
    for (let position = 0; arrives && position < sending.length; position++) {
      const { rail, entry, up } = sending[position];
      loader.add(up, share);
      arrives = this.forward(entry, sameRail(rail, position, receiving), share, loader);
    }
    return arrives;
  }

  /** From a switch on. */
  forward(entry: number, target: Attachment, volume: number, loader: Loader): boolean {
    const { to, reverse } = this.topology.links;
    const last = reverse[target.up];
    for (let [node, hops] = [entry, 0]; hops < MOST_HOPS; hops++) {
      const link = this.step(node, last);
      if (typeof link === "string") return false;
      loader.add(link, volume);
      if (link === last) return true;
      node = to[link];
    }
    return false;
  }

  /** For two machines between which `send` failed. */
  explain(from: number, to: number): Unroutable {
    const { topology, routes, rails } = this;
    const follow = follower(topology, routes);
    const causes = (rails[to].length > 0 ? rails[from] : []).flatMap(({ rail, up }, position) => {
      const last = topology.links.reverse[sameRail(rail, position, rails[to]).up];
      const { links, broken } = follow(up, last);
      return broken ? describeBreak(topology, routes, { links, broken }, last) : [];
    });
    const [sender, receiver] = [from, to].map((node) => quote(hostName(topology, node)));
    return new Unroutable(
      `The tables give no path from ${sender} to ${receiver}. ${causes.at(0) ?? "One has no cable to a switch."} ` +
        `Leave such hosts out with ${theOption("nodes")}, or set ${theOption("routing")} to "shortest".`,
    );
  }
}

/** Link loads when each pair's traffic follows the forwarding tables. */
export function* tableLoads(
  topology: Topology,
  routes: Routes,
  demand: Demand,
): Steps<Float64Array> {
  const router = TableRouter.of(topology, routes);
  const loads = new Float64Array(topology.links.length);
  const loader = { add: (link: number, volume: number): void => void (loads[link] += volume) };
  const { source, target, volume } = demand;
  yield* byRows(demand, (first, end) => {
    for (let row = first; row < end; row++) {
      if (volume[row] === 0 || router.send(source[row], target[row], volume[row], loader)) continue;
      throw router.explain(source[row], target[row]);
    }
  });
  if (demand.toAll > 0) yield* sendToAll(router, demand, loader);
  return loads;
}

/** The machines that send on the same rail into the same switch, and so by the same paths. */
interface Senders {
  readonly rail: Attachment;
  readonly position: number;
  /** What each sends there to one rank elsewhere, and the sum of that. */
  readonly shares: Map<number, number>;
  total: number;
}

function* sendToAll(router: TableRouter, { ranksOn, toAll }: Demand, loader: Loader): Steps {
  const machines = [...ranksOn.keys()].filter((node) => ranksOn[node] > 0);
  if (machines.length < 2) return;
  const ranks = ranksOn.reduce((a, b) => a + b);
  const groups = new Map<string, Senders>();
  for (const machine of machines) {
    const rails = router.rails[machine];
    if (rails.length === 0)
      throw router.explain(machine, machines[Number(machine === machines[0])]);
    const share = (toAll * ranksOn[machine]) / rails.length;
    for (const [position, rail] of rails.entries()) {
      loader.add(rail.up, share * (ranks - ranksOn[machine]));
      const key = `${rail.entry} ${position} ${rail.rail}`;
      const group = groups.get(key) ?? { rail, position, shares: new Map(), total: 0 };
      group.shares.set(machine, share);
      group.total += share;
      groups.set(key, group);
    }
  }
  for (const [done, { rail, position, shares, total }] of [...groups.values()].entries()) {
    yield done / groups.size;
    for (const to of machines) {
      const own = shares.get(to) ?? 0;
      if (own === total) continue;
      const target = sameRail(rail.rail, position, router.rails[to]);
      if (router.forward(rail.entry, target, (total - own) * ranksOn[to], loader)) continue;
      throw router.explain([...shares.keys()].filter((from) => from !== to)[0], to);
    }
  }
}
