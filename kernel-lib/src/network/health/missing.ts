import { countOf } from "../../core/format";
import { listSome } from "../topology/builder";
import { describeEnd, endAt, endsOf, UNKNOWN_END, type CableEnds } from "../topology/cable-ends";
import { linkAt } from "../topology/find";
import type { PortState } from "../topology/survey";
import type { Comparison } from "./comparison";
import { hasRealPorts } from "./counterparts";
import { judging } from "./examination";
import { cablesNamedBy, type CableFinding, type Examination } from "./finding";
import { gapsOf } from "./gaps";
import { inOrder, type Hierarchy } from "./hierarchy";
import { lossesOf } from "./losses";

/** Each completes "The port …". */
const STATES: Readonly<Record<PortState, { seen: string; remedy: string }>> = {
  disabled: {
    seen: "is disabled",
    remedy: "Find out who or what disabled the port, and then enable it with ibportstate.",
  },
  training: {
    seen: "sees a far end, but fails to train",
    remedy: "Reseat and clean both ends. If the link still fails to train, replace the cable.",
  },
  unanswered: {
    seen: "is up, but its far end did not answer",
    remedy: "The cable has a link, so check whether the node at its far end has hung.",
  },
  inactive: {
    seen: "has a link that is not active, so it carries no traffic",
    remedy: "Check that the subnet manager runs, and look for this port in its log.",
  },
};

/** Finds the cables that are gone since an earlier topology, break the pattern, or carry nothing. */
export function examineMissing(hierarchy: Hierarchy, comparison?: Comparison): Examination {
  const { topology, cables } = hierarchy;
  const isPatterned = hasRealPorts(topology) && hierarchy.switches.length > 0;
  if (!isPatterned && !comparison) {
    const note =
      "The topology does not tell which ports of its switches are in use, so missing cables can " +
      "only be found by comparing it with an earlier one.";
    return { findings: [], checked: {}, judged: {}, notes: [note] };
  }
  const gaps = isPatterned ? gapsOf(hierarchy) : [];
  const absent = comparison ? [...lossesOf(comparison), ...olderGaps(gaps, comparison)] : gaps;
  const { findings, notes } = withPortStates(hierarchy, absent);
  if (!comparison) {
    notes.push(
      "With no earlier topology, moved cables were not looked for, and missing ones only where " +
        "they break a pattern. A whole switch or host that is gone may not show.",
    );
  }
  return { findings, ...judging(topology, "missing", cables), notes };
}

/** The gaps that no change since the earlier topology accounts for. */
function olderGaps(gaps: readonly CableFinding[], comparison: Comparison): CableFinding[] {
  const pairOf = (a: string, b: string): string => `${a}\n${b}`;
  const changed = new Set(
    [...comparison.lost, ...comparison.moved.keys()].flatMap((link) => {
      const [a, b] = comparison.endsOf(link).map(({ node }) => node);
      return [pairOf(a, b), pairOf(b, a), pairOf(a, UNKNOWN_END.node), pairOf(b, UNKNOWN_END.node)];
    }),
  );
  return gaps
    .filter(({ ends: [near, far] }) => !changed.has(pairOf(near.node, far.node)))
    .map((gap) => ({
      ...gap,
      evidence: `${gap.evidence} It was so in ${comparison.before.name} too.`,
    }));
}

/** Adds what iblinkinfo says of the ports to the findings on them, and reports the other odd ones. */
function withPortStates(
  hierarchy: Hierarchy,
  absent: readonly CableFinding[],
): { findings: CableFinding[]; notes: string[] } {
  const { topology } = hierarchy;
  const findings = [...absent];
  const { oddPorts = [] } = topology.survey ?? {};
  if (oddPorts.length === 0) return { findings, notes: [] };
  const indices = new Map(topology.nodes.map(({ id }, node) => [id, node]));
  const inactive = new Set<number>();
  const disabled: string[] = [];
  for (const { id, port, state } of oddPorts) {
    const node = indices.get(id);
    if (node === undefined) continue;
    const [end, link] = [endAt(topology, node, port), linkAt(topology, node, port)];
    const { seen, remedy } = STATES[state];
    const evidence = `The port ${describeEnd(end)} ${seen}.`;
    const at = absent.findIndex((finding) =>
      cablesNamedBy(finding)
        .flat()
        .some((one) => one.id === id && one.port === port),
    );
    if (link !== undefined) inactive.add(hierarchy.facing(link));
    else if (at >= 0) {
      // One port speaks for all those that lead to a switch that is gone.
      findings[at] = { ...absent[at], evidence: `${absent[at].evidence} ${evidence}`, remedy };
    } else if (state === "disabled") disabled.push(describeEnd(end));
    else {
      const ends: CableEnds = [end, UNKNOWN_END];
      findings.push({
        kind: "missing",
        severity: "notice",
        ends,
        link: null,
        hosts: [],
        evidence,
        remedy,
      });
    }
  }
  const notes = disabled.length > 0 ? [`These ports are disabled: ${listSome(disabled)}.`] : [];
  return { findings: [...inactiveFindings(hierarchy, [...inactive]), ...findings], notes };
}

function inactiveFindings(hierarchy: Hierarchy, links: readonly number[]): CableFinding[] {
  const { seen, remedy } = STATES.inactive;
  const finding = (link: number, evidence: string): CableFinding => ({
    kind: "missing",
    severity: "fault",
    ends: endsOf(hierarchy.topology, link),
    link,
    hosts: hierarchy.hostsBehind(link),
    evidence,
    remedy,
  });
  if (links.length < Math.max(2, hierarchy.cables.length))
    return links.map((link) => finding(link, `The cable ${seen}.`));
  const evidence = `None of the ${countOf(links.length, "cable")} is active, as when no subnet manager runs.`;
  const hosts = inOrder(links.flatMap((link) => hierarchy.hostsBehind(link)));
  return [{ ...finding(links[0], evidence), hosts }];
}
