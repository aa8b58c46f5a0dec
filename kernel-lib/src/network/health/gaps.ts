import { groups, median, sum } from "d3-array";
import { countOf, formatCount } from "../../core/format";
import { listSome } from "../topology/builder";
import {
  describeCable,
  endAt,
  UNKNOWN_END,
  type CableEnd,
  type CableEnds,
} from "../topology/cable-ends";
import { linksOf } from "../topology/find";
import type { Topology } from "../topology/topology";
import type { CableFinding } from "./finding";
import { inOrder, type Hierarchy } from "./hierarchy";
import { familyOf } from "./likes";
import { RESEAT } from "./losses";
import { MAJORITY, shortfallsAmong, type Member, type Shortfall } from "./twins";
import { vacanciesOf, type Vacancy } from "./vacancies";

/** Several with the very same gap were built so, unless their peers are this many times more. */
const COINCIDENCE = 10;
/** A switch with this share of its peers' hosts was meant to be full, and has some that are off. */
const NEARLY_FULL = 0.75;

/** The cables that the fabric's own pattern says should be there. */
export function gapsOf(hierarchy: Hierarchy): CableFinding[] {
  const findings = peerGroupsOf(hierarchy).flatMap((members) => {
    const shortfalls = shortfallsAmong(hierarchy.topology, members);
    return shortfalls.flatMap((shortfall) => {
      const fellows = shortfalls.filter(({ peers }) => peers === shortfall.peers);
      const isRare =
        shortfall.peers.length >= MAJORITY * sum(fellows, ({ short }) => short.members.length);
      return new Gap(hierarchy, shortfall).findings(isRare);
    });
  });
  // Between switches of one level, both ends see the gap.
  const cableOf = ({ ends }: CableFinding, at: number): string | number =>
    ends.some(({ port }) => port === null) ? at : describeCable(ends).split(" to ").sort().join();
  return groups(findings, cableOf).map(([, [first]]) => first);
}

/** The switches of each level, and the hosts of each family. */
function peerGroupsOf(hierarchy: Hierarchy): Member[][] {
  const { topology, switches, levels } = hierarchy;
  const { nodes } = topology;
  const tiers = groups(switches, (node) => levels[node]).map(([, tier]) =>
    tier.map((node) => ({ name: nodes[node].name, links: hierarchy.uplinksOf(node) })),
  );
  return [...tiers, ...familiesOf(topology)];
}

function familiesOf(topology: Topology): Member[][] {
  const { nodes, links } = topology;
  const hosts = new Map<string, number[]>();
  links.from.forEach((node, link) => {
    const { kind, host } = nodes[node];
    if (kind === "host" && host !== undefined && !hosts.get(host)?.push(link))
      hosts.set(host, [link]);
  });
  const members = Array.from(hosts, ([name, own]) => ({ name, links: own }));
  if (members.every((one) => one.links.length === members[0].links.length)) return [];
  return groups(members, (one) => familyOf(nodes[links.from[one.links[0]]])).map(
    ([, family]) => family,
  );
}

/** Weighs a shortfall: is it damage, or was the fabric built so? */
class Gap {
  private readonly isHost: boolean;

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly shortfall: Shortfall,
  ) {
    this.isHost = hierarchy.levels[this.nodeOf(shortfall.short.members[0])] === 0;
  }

  findings(isRare: boolean): CableFinding[] {
    const { topology } = this.hierarchy;
    const { short, peers, usual, model } = this.shortfall;
    const { members } = short;
    if (this.isHost && peers.length < 2) return [];
    if (!model) return [this.notice(members, [this.endOf(members[0]), UNKNOWN_END])];
    // An adapter whose host has not described it yet cannot be counted for that host.
    const vacancies = members
      .flatMap((member) => vacanciesOf(topology, member, model).map((one) => ({ member, ...one })))
      .filter((vacancy) => !this.isHost || !this.mayHoldNamelessAdapter(vacancy));
    if (vacancies.length === 0) return [];
    const isAlone = members.length === 1 || peers.length >= COINCIDENCE * members.length;
    const isDamage =
      isRare && isAlone && (this.isHost || members.every((one) => this.isLikeItsPeers(one)));
    const isSlight =
      usual - short.total <= Math.max(1, usual / (MAJORITY + 1)) &&
      (members.length === 1 || peers.length >= MAJORITY * members.length);
    if (!isDamage && !isSlight)
      return [this.notice(members, this.endsOf(vacancies[0].member, vacancies[0]))];
    return vacancies.map(({ member, ...vacancy }) => {
      const { far, socket, farPort, occupant } = vacancy;
      const hasFreePort =
        farPort !== undefined || (!this.isHost && socket && occupant === undefined);
      const notice = this.notice([member], this.endsOf(member, vacancy));
      const evidence = `${notice.evidence} It lacks one to ${topology.nodes[far].name}.`;
      if (!isDamage || !hasFreePort) return { ...notice, evidence };
      const remedy = this.isHost
        ? `Check with ibstat that the host sees the adapter. ${RESEAT}`
        : RESEAT;
      return { ...notice, severity: "fault", evidence, remedy };
    });
  }

  private notice(members: readonly Member[], ends: CableEnds): CableFinding {
    const { short, peers, usual, model } = this.shortfall;
    const names = inOrder(members.map(({ name }) => name));
    const subject = names.length === 1 ? `${names[0]} has` : `${listSome(names)} each have`;
    const own = countOf(short.total, this.isHost ? "cable" : "uplink");
    const others = `${countOf(peers.length, "peer")} ${peers.length === 1 ? "has" : "have"}`;
    const guess =
      !model && names.length > 1
        ? " They share their switches, so another switch may be gone."
        : "";
    return {
      kind: "missing",
      severity: "notice",
      ends,
      link: null,
      hosts: inOrder(members.flatMap((member) => this.hierarchy.hostsUnder(this.nodeOf(member)))),
      evidence: `${subject} ${own}, where ${others} ${formatCount(usual)}.${guess}`,
      remedy:
        "The fabric may have been built so. Compare it with the cabling plan or an earlier file.",
    };
  }

  /** A switch with fewer hosts, or hosts of another kind, may have been given fewer uplinks. */
  private isLikeItsPeers(member: Member): boolean {
    const { levels, topology } = this.hierarchy;
    const below = (one: Member): number[] => {
      const node = this.nodeOf(one);
      return linksOf(topology, node)
        .map((link) => topology.links.to[link])
        .filter((next) => levels[next] < levels[node] && topology.nodes[next].kind !== "other");
    };
    const kindsUnder = (one: Member): string[] =>
      below(one).map((node) => (levels[node] === 0 ? familyOf(topology.nodes[node]) : ""));
    const { peers, short, usual } = this.shortfall;
    const fullness = below(member).length / (median(peers, (one) => below(one).length) ?? 0);
    const families = new Set(peers.flatMap(kindsUnder));
    return (
      fullness >= NEARLY_FULL &&
      fullness > short.total / usual &&
      kindsUnder(member).some((one) => families.has(one))
    );
  }

  private mayHoldNamelessAdapter({ far, farPort, occupant }: Vacancy): boolean {
    const { topology } = this.hierarchy;
    const isNameless = (node: number): boolean =>
      topology.nodes[node].kind === "host" && topology.nodes[node].host === undefined;
    if (occupant !== undefined) return isNameless(occupant);
    return (
      farPort === undefined &&
      linksOf(topology, far).some((link) => isNameless(topology.links.to[link]))
    );
  }

  private endsOf(member: Member, { far, socket, farPort }: Vacancy): CableEnds {
    const near = { ...this.endOf(member), ...socket };
    const other = endAt(this.hierarchy.topology, far, farPort ?? null);
    return this.isHost ? [other, near] : [near, other];
  }

  /** An adapter that is not there has no GUID, so its host's name stands in. */
  private endOf(member: Member): CableEnd {
    const { name } = member;
    return this.isHost
      ? { node: name, port: null, id: name }
      : endAt(this.hierarchy.topology, this.nodeOf(member), null);
  }

  private nodeOf({ links }: Member): number {
    return this.hierarchy.topology.links.from[links[0]];
  }
}
