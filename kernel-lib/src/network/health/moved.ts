import { countOf } from "../../core/format";
import { describeCable, endsOf, type CableEnd } from "../topology/cable-ends";
import type { Comparison } from "./comparison";
import { judging } from "./examination";
import type { CableFinding, Examination } from "./finding";
import { hierarchyOf } from "./hierarchy";

/** Finds the cables that are plugged in elsewhere than they were. */
export function examineMoves(comparison: Comparison): Examination {
  const { before, now, kept, moved, added, comparesPorts } = comparison;
  const formerUsers = new Map(
    [...moved].flatMap(([old, link]) => comparison.endsOf(old).map((end) => [socketOf(end), link])),
  );
  const findings = [...moved].map(([old, link]): CableFinding => {
    const [was, ends] = [comparison.endsOf(old), endsOf(now, link)];
    const formerSockets = was.map(socketOf);
    const taken = ends.map(socketOf).find((socket) => !formerSockets.includes(socket));
    const displaced = taken === undefined ? undefined : formerUsers.get(taken);
    const partner = displaced === undefined ? undefined : endsOf(now, displaced);
    const isSwap = comparesPorts && partner?.some((end) => formerSockets.includes(socketOf(end)));
    const joinsTheSame = was.every(({ id }) => ends.some((end) => end.id === id));
    return {
      kind: "moved",
      severity: joinsTheSame ? "notice" : "fault",
      ends,
      link,
      hosts: hierarchyOf(now).hostsBehind(link),
      evidence:
        `In ${before.name} it ran from ${describeCable(was)}.` +
        (partner && isSwap ? ` It has traded places with ${describeCable(partner)}.` : ""),
      remedy: joinsTheSame
        ? "It still joins the same two nodes. Plug it back, or correct its label and the cabling plan."
        : "Plug it back. If the move was meant, update the scheduler's topology, and compare with " +
          "a newer file from now on.",
    };
  });
  const notes = [
    added.size > 0 && `The fabric has ${countOf(added.size, "cable")} that ${before.name} lacks.`,
    !comparesPorts &&
      "One of the two topologies names no ports, so a move between ports of one switch is not seen.",
  ];
  return {
    findings,
    ...judging(now, "moved", [...kept.values(), ...moved.values()]),
    notes: notes.filter((note) => note !== false),
  };
}

function socketOf({ id, port }: CableEnd): string {
  return `${port ?? ""} ${id}`;
}
