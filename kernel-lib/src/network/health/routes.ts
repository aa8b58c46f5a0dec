import { quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { compareNaturally, listNames } from "../../core/names";
import { describeBreak, REMEDIES } from "../routes/breaks";
import { follower, type Follower } from "../routes/follow";
import { checkRoutesFit, type PathBreak, type Routes } from "../routes/routes";
import { survey, type Breakdown, type BreakListener, type Survey } from "../routes/survey";
import { describeCable, describeEnd, endAt, endsOf, type CableEnd } from "../topology/cable-ends";
import { linksOf } from "../topology/find";
import type { Topology } from "../topology/topology";
import { judging } from "./examination";
import type { CableFinding, Examination } from "./finding";

/** Broken paths that have one cause, and so make one finding. */
interface Trouble {
  readonly cause: PathBreak;
  /** Most switches lack these destinations, so the trouble lies with them and not with a switch. */
  readonly isUnrouted: boolean;
  /** The first link of one such path. */
  readonly first: number;
  /** The last link to each destination; the first is that of the one path. */
  readonly lasts: number[];
  paths: number;
}

/** Such a finding is of a switch's table. Its cable only marks the place. */
export const isOfRoutes = ({ kind }: CableFinding): boolean =>
  kind === "loop" || kind === "no-route";

const NOWHERE: CableEnd = { node: "no cable", port: null, id: "" };

interface Followed extends Survey {
  readonly findings: readonly CableFinding[];
  /** The paths that the tables do not give to the end, and the last links to their destinations. */
  readonly unknown: { readonly paths: number; readonly lasts: ReadonlySet<number> };
}

/** The loops and dead ends on the paths between all hosts, or between the adapters `among`. */
export function followRoutes(
  topology: Topology,
  routes: Routes,
  among?: ReadonlySet<number>,
): Followed {
  checkRoutesFit(topology, routes);
  const troubles = new Map<string, Trouble>();
  const unknown = { paths: 0, lasts: new Set<number>() };
  const onBreak: BreakListener = (last, breakdowns, leaves) => {
    const lacking = breakdowns.filter(({ cause }) => cause === "no-entry").length;
    for (const breakdown of breakdowns) {
      const { cause, first } = breakdown;
      if (cause === "no-table") {
        unknown.paths += breakdown.paths;
        unknown.lasts.add(last);
        continue;
      }
      const isUnrouted = cause === "no-entry" && lacking > Math.max(leaves / 2, 1);
      const key = isUnrouted ? `${topology.links.from[last]}` : keyOf(routes, breakdown, last);
      const trouble = troubles.get(key) ?? { cause, isUnrouted, first, lasts: [], paths: 0 };
      if (trouble.lasts.at(-1) !== last) trouble.lasts.push(last);
      trouble.paths += breakdown.paths;
      troubles.set(key, trouble);
    }
  };
  const surveyed = survey(topology, routes, onBreak, among);

  const follow = follower(topology, routes);
  const findings = [...troubles.values()]
    .sort((a, b) => b.paths - a.paths)
    .map((trouble) => findingOf(topology, routes, follow, trouble));
  return { ...surveyed, findings, unknown };
}

/** Finds the loops and dead ends of a whole fabric, and says where the tables leave that open. */
export function examineRoutes(topology: Topology, routes: Routes): Examination {
  const { findings, paths, crossed, unknown } = followRoutes(topology, routes);
  const { nodes, links } = topology;
  const hasNoTable = (node: number): boolean =>
    nodes[node].kind === "switch" && !routes.tables[node];
  const isJudged = (link: number): boolean =>
    unknown.paths === 0 ||
    (crossed[link] === 1 && !unknown.lasts.has(link) && !hasNoTable(links.to[link]));
  const cables = [...links.reverse.keys()].filter(
    (link) => link < links.reverse[link] && isJudged(link) && isJudged(links.reverse[link]),
  );
  const [loops, ends] = (["loop", "no-route"] as const).map((kind) =>
    judging(topology, kind, cables),
  );
  const gap =
    `${formatCount(unknown.paths)} of the ${countOf(paths, "path")} between hosts could not be ` +
    `followed to the end, since ${quote(routes.name)} does not give all of their entries.`;
  return {
    findings,
    checked: { ...loops.checked, ...ends.checked },
    judged: { ...loops.judged, ...ends.judged },
    notes: [...routes.warnings, ...(unknown.paths > 0 ? [gap] : unused(topology, crossed))],
  };
}

function keyOf({ tables, addresses }: Routes, { cause, node }: Breakdown, last: number): string {
  return `${cause} ${node} ${cause === "dead-port" ? tables[node]?.[addresses[last]] : ""}`;
}

function findingOf(
  topology: Topology,
  routes: Routes,
  follow: Follower,
  trouble: Trouble,
): CableFinding {
  const { cause, isUnrouted, first, lasts, paths } = trouble;
  const [last] = lasts;
  const { links } = follow(first, last);
  const targets = lasts.map((link) => endsOf(topology, link)[1]);
  const seen = isUnrouted
    ? `Most switches have no entry for ${describeEnd(targets[0])}: the subnet manager has not ` +
      "routed it, or it was down when the tables were saved."
    : describeBreak(topology, routes, { links, broken: cause }, last);
  const others =
    lasts.length > 1 ? ` So it is for ${countOf(lasts.length - 1, "more destination")}.` : "";
  const sender = describeEnd(endsOf(topology, first)[0]);
  return {
    kind: cause === "loop" ? "loop" : "no-route",
    severity: "fault",
    ...cableOf(topology, routes, trouble, links),
    hosts: [...new Set(targets.map(({ node }) => node))].sort(compareNaturally),
    evidence: `${seen}${others} That breaks ${countOf(paths, "path")} between hosts, such as the one from ${sender}.`,
    remedy: REMEDIES[cause],
  };
}

/** The cable nearest to the trouble, with the switch whose table is wrong as its first end. */
function cableOf(
  topology: Topology,
  { tables, addresses }: Routes,
  { cause, isUnrouted, lasts: [last] }: Trouble,
  path: readonly number[],
): Pick<CableFinding, "ends" | "link"> {
  const { nodes, links } = topology;
  const on = (link: number): Pick<CableFinding, "ends" | "link"> => ({
    ends: endsOf(topology, link),
    link,
  });
  const final = path[path.length - 1];
  const node = links.to[final];
  if (cause === "wrong-host") return on(final);
  if (cause === "loop") {
    return on(Math.min(...path.slice(path.findIndex((link) => links.from[link] === node))));
  }
  if (cause === "dead-port") {
    const port = String(tables[node]?.[addresses[last]]);
    return { ends: [endAt(topology, node, port), NOWHERE], link: null };
  }
  if (isUnrouted || node === links.from[last]) return on(last);
  const uplink = linksOf(topology, node).find((link) => nodes[links.to[link]].kind === "switch");
  return on(path.length > 1 ? links.reverse[final] : (uplink ?? last));
}

/** Such a cable is no fault, but it shows that the tables were made for other cabling. */
function unused(topology: Topology, crossed: Uint8Array): string[] {
  const { nodes, links } = topology;
  const idle = [...crossed.keys()].filter(
    (link) =>
      link < links.reverse[link] &&
      !crossed[link] &&
      !crossed[links.reverse[link]] &&
      [links.from, links.to].every((ends) => nodes[ends[link]].kind === "switch"),
  );
  if (idle.length === 0) return [];
  return [
    `No path between hosts crosses ${countOf(idle.length, "cable")} between switches: ` +
      `${listNames(idle.map((link) => describeCable(endsOf(topology, link))))}. ` +
      "Such a cable was down when the routes were made, or the routing engine has no use for it.",
  ];
}
