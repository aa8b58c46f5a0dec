import { groups } from "d3-array";
import { countOf } from "../../core/format";
import { listSome } from "../topology/builder";
import { linksOf } from "../topology/find";
import type { Comparison } from "./comparison";
import type { CableFinding } from "./finding";
import { hierarchyOf, hostOf, inOrder, isAggregation } from "./hierarchy";

type Account = Pick<CableFinding, "severity" | "evidence" | "remedy">;

/** What took some cables away together. `key` tells it from others of its type. */
interface Cause {
  readonly type: "switch" | "rack" | "host" | "cable";
  readonly key: number | string;
}

export const RESEAT: string =
  "Look at the lights of both ports and reseat the cable. If the link stays down, try another " +
  "cable, and then another port.";

/** Fewer hosts than this may well be all that a switch has, and be down each for its own reason. */
const RACK = 3;

/** The cables that an earlier topology had and this one lacks, with one finding for each cause. */
export function lossesOf(comparison: Comparison): CableFinding[] {
  const earlier = hierarchyOf(comparison.before);
  const causeOf = causeFinder(comparison);
  const { from, to } = comparison.before.links;
  const losses = [...comparison.lost].map((link) => ({ link, ...causeOf(link) }));
  return groups(losses, ({ type, key }) => `${type} ${key}`)
    .map(([, some]) => ({ type: some[0].type, links: some.map(({ link }) => link) }))
    .sort((a, b) => b.links.length - a.links.length)
    .map(({ type, links }) => {
      // An end that is still there is one that the operator can query.
      const inReach = links.find(
        (link) => !comparison.isGone(from[link]) || !comparison.isGone(to[link]),
      );
      const named = inReach ?? links[0];
      const alsoGone = links
        .filter((link) => link !== named)
        .map((link) => comparison.endsOf(link));
      return {
        kind: "missing",
        ends: comparison.endsOf(named),
        ...(alsoGone.length > 0 && { alsoGone }),
        link: null,
        hosts: inOrder(links.flatMap((link) => earlier.hostsBehind(link))),
        ...ACCOUNTS[type](comparison, links),
      };
    });
}

function causeFinder(comparison: Comparison): (link: number) => Cause {
  const { before, lost } = comparison;
  const { nodes, links } = before;
  const outages = outagesOf(comparison);
  const hostLinks = [...lost].filter((link) => nodes[links.to[link]].kind === "host");
  const offHosts = groups(hostLinks, (link) => hostOf(nodes[links.to[link]])).filter(
    ([host, some]) =>
      !comparison.hasHost(host) && some.every((link) => comparison.isGone(links.to[link])),
  );
  // A host that has cables to several switches goes with the first of them.
  const homes = new Map(
    offHosts.flatMap(([, some]) => {
      const home = Math.min(...some.map((link) => links.from[link]));
      return some.map((link) => [link, home]);
    }),
  );
  const isEmptied = (node: number): boolean => {
    const own = linksOf(before, node).filter((link) => nodes[links.to[link]].kind === "host");
    const hosts = new Set(own.map((link) => hostOf(nodes[links.to[link]])));
    return hosts.size >= RACK && own.every((link) => homes.get(link) === node);
  };
  return (link) => {
    const [near, far] = [links.from[link], links.to[link]];
    const outage = outages.get(near) ?? outages.get(far);
    if (outage !== undefined) return { type: "switch", key: outage };
    const home = homes.get(link);
    if (home === undefined) return { type: "cable", key: link };
    return isEmptied(home)
      ? { type: "rack", key: home }
      : { type: "host", key: hostOf(nodes[far]) };
  };
}

/** Gone switches that were cabled together are one outage, which goes by the first of them. */
function outagesOf(comparison: Comparison): Map<number, number> {
  const { before } = comparison;
  const gone = new Set(hierarchyOf(before).switches.filter((node) => comparison.isGone(node)));
  const outages = new Map<number, number>();
  for (const first of gone) {
    const members = new Set([first]);
    for (const node of members) {
      gone.delete(node);
      outages.set(node, first);
      const neighbours = linksOf(before, node).map((link) => before.links.to[link]);
      for (const next of neighbours) if (gone.has(next)) members.add(next);
    }
  }
  return outages;
}

const ACCOUNTS: Record<Cause["type"], (comparison: Comparison, links: number[]) => Account> = {
  switch(comparison, links) {
    const { nodes, links: all } = comparison.before;
    const gone = links
      .flatMap((link) => [all.from[link], all.to[link]])
      .filter((node) => comparison.isGone(node))
      .map((node) => nodes[node]);
    const switches = inOrder(gone.filter(({ kind }) => kind === "switch").map(hostOf));
    const hosts = inOrder(gone.filter(({ kind }) => kind === "host").map(hostOf));
    const cutOff = hosts.filter((host) => !comparison.hasHost(host)).length;
    const isMostOfIt = 2 * switches.length > hierarchyOf(comparison.before).switches.length;
    const subject =
      switches.length === 1
        ? `The whole switch ${switches[0]} is gone, with its`
        : `The switches ${listSome(switches)} are gone, with their`;
    return {
      severity: "fault",
      evidence:
        `${subject} ${countOf(links.length, "cable")}.` +
        (cutOff > 0 ? ` That cuts off ${countOf(cutOff, "host")}.` : ""),
      remedy: isMostOfIt
        ? "The part that was scanned may be the one that is cut off. Check its uplinks, and scan again from another host."
        : "Check the switch's power, its lights and its management port before any cable.",
    };
  },
  rack({ before }, links) {
    const { nodes, links: all } = before;
    const hosts = new Set(links.map((link) => hostOf(nodes[all.to[link]])));
    const home = nodes[Math.min(...links.map((link) => all.from[link]))];
    return {
      severity: "fault",
      evidence: `All ${hosts.size} hosts of ${home.name} are gone, though the switch is up.`,
      remedy: "Check whether their rack or chassis is switched off or has lost power.",
    };
  },
  host({ before }, links) {
    const host = hostOf(before.nodes[before.links.to[links[0]]]);
    const remedy = `Check that ${host} is on and that its driver is loaded.`;
    if (links.length > 1) {
      const evidence = `All ${links.length} cables of ${host} are gone at once, so the host is probably off.`;
      return { severity: "notice", evidence, remedy };
    }
    return {
      severity: "fault",
      evidence: `${host} is gone from the fabric. Either the host is off, or its only cable is down.`,
      remedy: `${remedy} ${RESEAT}`,
    };
  },
  cable({ before }, [link]) {
    const evidence = `It is in ${before.name}, and is gone now.`;
    if (!isAggregation(before.nodes[before.links.to[link]])) {
      return { severity: "fault", evidence, remedy: RESEAT };
    }
    const remedy = "This link is inside the switch. Check whether SHARP was turned off on purpose.";
    return { severity: "notice", evidence, remedy };
  },
};
