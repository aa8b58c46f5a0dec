import { checkArgument } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import { checkOptions, filledText } from "../../core/options";
import { describeEnd, endsOf, type CableEnds } from "../topology/cable-ends";
import { linksOf } from "../topology/find";
import type { LinkRate } from "../topology/rate";
import { aTopology, type Topology } from "../topology/topology";
import { sameRail, type Attachment } from "./attachments";
import { describeBreak, REMEDIES } from "./breaks";
import { follower } from "./follow";
import { checkRoutesFit, someRoutes, type PathBreak, type Routes } from "./routes";
import { shortestPath } from "./shortest";
import { terminalFinder, type Terminal } from "./terminal";

export interface RouteOptions {
  /** The switches' forwarding tables. Without them, the path is modelled. */
  readonly routes?: Routes;
}

/** The way from one host to another. */
export interface Route {
  readonly from: string;
  readonly to: string;
  /** True for one of the shortest paths, as opposed to the one that the tables give. */
  readonly modelled: boolean;
  /** Each switch, and the port that it sends on. On a torus, each node is its own switch. */
  readonly hops: readonly { readonly node: string; readonly port: string }[];
  /** Each cable from the sender on, with the sending end first. `link` is its index in the topology. */
  readonly cables: readonly {
    readonly link: number;
    readonly ends: CableEnds;
    readonly rate?: LinkRate;
  }[];
  /** Why the path stops short. "unknown" is a gap in the file, and no fault of the fabric. */
  readonly finding?: {
    readonly kind: "loop" | "no-route" | "unknown";
    readonly evidence: string;
    readonly remedy: string;
  };
  readonly notes: readonly string[];
}

const aHost = filledText("the names of two hosts after the topology");

const MODELLED =
  "The path is modelled: it is one of the shortest, and the network may take another.";

/** The path from one host to another, by the switches' tables or else modelled. */
export function route(
  topology: Topology,
  from: string,
  to: string,
  options: RouteOptions = {},
): Route {
  checkArgument("route", topology, aTopology);
  for (const name of [from, to]) checkArgument("route", name, aHost);
  checkOptions(options, { routes: someRoutes });
  const { routes } = options;
  if (routes) checkRoutesFit(topology, routes);

  const [sender, receiver] = [from, to].map(terminalFinder(topology));
  const heading = { from: sender.host, to: receiver.host, modelled: !routes };
  const isShared = ({ entry, up }: Attachment): boolean =>
    receiver.rails.some((other) => other.entry === entry && other.up === up);
  if (sender.rails.some(isShared)) {
    const note = `Traffic within ${sender.host} does not enter the network.`;
    return { ...heading, hops: [], cables: [], notes: [note] };
  }

  const [out, back] = railsBetween(sender.rails, receiver.rails);
  const notes = [...otherRails(topology, sender, out), ...otherRails(topology, receiver, back)];
  if (!routes || out.up < 0 || back.up < 0) {
    const path = modelledPath(topology, sender, receiver, [out, back]);
    return { ...heading, ...legsOf(topology, path), modelled: true, notes: [MODELLED, ...notes] };
  }
  const last = topology.links.reverse[back.up];
  const { links, broken } = follower(topology, routes)(out.up, last);
  const finding = broken && {
    kind: kindOf(broken),
    evidence: describeBreak(topology, routes, { links, broken }, last),
    remedy: REMEDIES[broken],
  };
  return { ...heading, ...legsOf(topology, links), ...(finding && { finding }), notes };
}

const kindOf = (broken: PathBreak): "loop" | "no-route" | "unknown" =>
  broken === "loop" ? "loop" : broken === "no-table" ? "unknown" : "no-route";

/** The end that leaves less choice sets the rail, and the other follows it. */
function railsBetween(
  sending: readonly Attachment[],
  receiving: readonly Attachment[],
): [Attachment, Attachment] {
  return sending.length <= receiving.length
    ? [sending[0], sameRail(sending[0].rail, 0, receiving)]
    : [sameRail(receiving[0].rail, 0, sending), receiving[0]];
}

function modelledPath(
  topology: Topology,
  sender: Terminal,
  receiver: Terminal,
  [out, back]: readonly Attachment[],
): number[] {
  const linksAt = (rails: readonly Attachment[]): number[] =>
    rails.flatMap(({ entry, up }) => (up < 0 ? linksOf(topology, entry) : up));
  const between = (from: readonly Attachment[], to: readonly Attachment[]): number[] | undefined =>
    shortestPath(
      topology,
      linksAt(from),
      linksAt(to).map((link) => topology.links.reverse[link]),
    );
  // Cables that belong to no adapter, as in a Slurm tree, are only ways to choose among.
  const path =
    (isAdapter(topology, out) ? between([out], [back]) : undefined) ??
    between(sender.rails, receiver.rails);
  if (path) return path;
  throw new FleetlensError(
    `No path leads from ${quote(sender.host)} to ${quote(receiver.host)}. ` +
      `Check that ${quote(topology.name)} has all of the cables.`,
  );
}

function isAdapter({ nodes, links }: Topology, { up }: Attachment): boolean {
  return up >= 0 && (nodes[links.from[up]].device ?? nodes[links.from[up]].ports) !== undefined;
}

function legsOf(topology: Topology, path: readonly number[]): Pick<Route, "hops" | "cables"> {
  const { nodes, links } = topology;
  const cables = path.map((link) => {
    const rate = links.rates?.[link];
    return { link, ends: endsOf(topology, link), ...(rate && { rate }) };
  });
  const startsAtSwitch = nodes[links.to[path[0]]].kind === "switch";
  const hops = path.slice(Number(startsAtSwitch)).map((link) => ({
    node: endsOf(topology, link)[0].node,
    port: links.portNames[links.port[link]],
  }));
  return { hops, cables };
}

function otherRails(topology: Topology, { host, rails }: Terminal, used: Attachment): string[] {
  const nameOf = ({ up }: Attachment): string => describeEnd(endsOf(topology, up)[0]);
  const other = rails.find((rail) => rail !== used && isAdapter(topology, rail));
  if (!other || !isAdapter(topology, used)) return [];
  return [
    `${host} has ${rails.length} cabled ports, and this is the path of ${nameOf(used)}. ` +
      `For another, name it, as in ${quote(nameOf(other))}.`,
  ];
}
