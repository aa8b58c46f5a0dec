import { groups } from "d3-array";
import { countOf } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { describeNodes } from "../../fleet/account/wording";
import { isOfRoutes } from "../../network/health/routes";
import { describeTrouble } from "../../network/told/wording";
import type { LinkSuspect, Suspect } from "./diagnosis";

const NOUNS = { node: "node", link: "cable", neighbour: "other job" };
const UNJUDGED = "No node or cable could be checked";

/** The answer to "a node or the network?", which claims no more than was checked. */
export function summaryOf(
  suspects: readonly Suspect[],
  checked: readonly string[],
  judged: boolean,
): string {
  if (suspects.length === 0) {
    return judged
      ? `No suspect was found in what could be checked: ${checked.join("; ")}.`
      : `${UNJUDGED}, so there is no answer.`;
  }
  const faulty = suspects.filter(({ severity }) => severity === "fault");
  const nodes = faulty.filter((suspect) => suspect.kind === "node");
  const own = nodes.filter(({ wholeCluster }) => !wholeCluster).map(({ node }) => node);
  const network = faulty.filter((suspect) => suspect.kind === "link");
  const sick = network.filter(({ findings }) => !findings.some(isOfRoutes));

  const nodeFaults = [
    own.length > 0 && `${describeNodes({ nodes: own.sort(compareNaturally) })} had a fault`,
    own.length < nodes.length && "the whole cluster had a fault",
  ].filter((clause) => typeof clause === "string");
  const way = sick.every(({ modelled }) => modelled)
    ? "on the job's modelled paths"
    : "in the job's way";
  const networkFaults = [
    network.length > sick.length && "some of the job's routes do not arrive",
    sick.length === 1 && `the cable from ${cablesOf(sick[0])}, ${way}, has a fault`,
    sick.length > 1 && `${countOf(sick.length, "cable")} ${way} have a fault`,
  ].filter((clause) => typeof clause === "string");
  const lesser = groups(
    suspects.filter(({ severity }) => severity === "notice"),
    ({ kind }) => kind,
  ).map(([kind, some]) => countOf(some.length, NOUNS[kind]));
  const others = new Intl.ListFormat("en").format(lesser);

  const faults = [...nodeFaults, ...networkFaults].join(", and ");
  if (!faults) {
    const verdict = judged ? "No fault was found in the job's way" : UNJUDGED;
    return `${verdict}, but ${others} may have held the job up.`;
  }
  const subject = [
    nodes.length > 0 && (nodes.length === 1 ? "a node" : "the nodes"),
    networkFaults.length > 0 && "the network",
  ].filter(Boolean);
  const more = lesser.length > 0 ? ` Besides, ${others} may have held it up.` : "";
  return `Suspect ${subject.join(" and ")}: ${faults}.${more}`;
}

function cablesOf({ ends, findings }: LinkSuspect): string {
  return describeTrouble({ ...findings[0], ends });
}

/** `node cn021`, `cable leaf03[5] to cn021 mlx5_0[1]`, `routes at leaf03`, `job 4712 (train)` */
export function describeSuspect(suspect: Suspect): string {
  if (suspect.kind === "node") return `node ${suspect.node}`;
  if (suspect.kind === "link") {
    const { findings, ends } = suspect;
    return findings.some(isOfRoutes) ? `routes at ${ends[0].node}` : `cable ${cablesOf(suspect)}`;
  }
  const about = [suspect.name, suspect.user && `user ${suspect.user}`].filter(Boolean);
  return `job ${suspect.job}${about.length > 0 ? ` (${about.join(", ")})` : ""}`;
}
