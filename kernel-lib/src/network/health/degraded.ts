import { groups } from "d3-array";
import { countOf, formatPercent } from "../../core/format";
import { listSome } from "../topology/builder";
import { endsOf } from "../topology/cable-ends";
import { describeRate, type LinkRate } from "../topology/rate";
import { judging } from "./examination";
import type { CableFinding, Examination } from "./finding";
import { inOrder, type Hierarchy } from "./hierarchy";
import { isFallback, Likes, type Doubt, type Lag } from "./likes";
import { commonestOf } from "./twins";

type DoubtfulLag = Lag & { readonly doubt: Doubt };

const FALLS_BACK = "A link falls back to one lane, or to SDR, when it fails to train.";

/** Finds the cables that run slower than their like, or than they did by `earlierRates`. */
export function examineRates(
  hierarchy: Hierarchy,
  earlierRates: readonly (LinkRate | undefined)[] = [],
): Examination {
  const { topology, cables } = hierarchy;
  const { rates = [] } = topology.links;
  const likes = new Likes(hierarchy);
  const judged: number[] = [];
  const faults: Slowness[] = [];
  const doubtful: DoubtfulLag[] = [];
  const known = cables.flatMap((link) => rates.at(link) ?? []);
  const usual = commonestOf(known, (rate) => rate).at(0);
  for (const link of cables) {
    const [rate, earlier] = [rates.at(link), earlierRates.at(link)];
    if (!rate) continue;
    const lag = likes.lagOf(link, rate);
    if (earlier && earlier.bytesPerSecond > rate.bytesPerSecond) {
      const reason = `It ran at ${describeRate(earlier)} before.`;
      faults.push({ link, rate, expected: earlier, reason });
    } else if (lag && !lag.doubt) faults.push({ ...lag, rate, reason: describeLikes(lag) });
    else if (isFallback(rate) && usual && usual.bytesPerSecond > rate.bytesPerSecond) {
      const reason = `That is the fabric's commonest rate. ${FALLS_BACK}`;
      faults.push({ link, rate, expected: usual, reason });
    } else if (lag?.doubt) doubtful.push({ ...lag, doubt: lag.doubt });
    else if (!earlier && !likes.hasLike(link)) continue;
    judged.push(link);
  }

  const notices: CableFinding[] = [];
  const notes = unjudgedNotes(cables.length, known.length, judged.length);
  if (usual && isFallback(usual))
    notes.push(`The fabric's commonest rate is only ${describeRate(usual)}. ${FALLS_BACK}`);
  for (const [rate, lags] of groups(doubtful, ({ link }) => rates[link])) {
    if (!rate) continue;
    const batches: DoubtfulLag[][] = [];
    for (const [, some] of groups(lags, ({ doubt }) => doubt.at)) {
      if (some.every(({ doubt }) => doubt.isAvoidable))
        faults.push(...some.map((lag) => ({ ...lag, rate, reason: describeLikes(lag) })));
      else if (some.every(({ doubt }) => doubt.isBatch)) batches.push(some);
      else notices.push(noticeOf(hierarchy, some, rate));
    }
    // What is done alike on several switches was planned.
    if (batches.length > 1) notes.push(plannedNote(hierarchy, batches, rate));
    else notices.push(...batches.map((some) => noticeOf(hierarchy, some, rate)));
  }
  faults.sort((a, b) => shareOf(a) - shareOf(b));
  return {
    findings: [...faults.map((fault) => faultOf(hierarchy, fault)), ...notices],
    ...judging(topology, "degraded", judged),
    notes,
  };
}

interface Slowness {
  readonly link: number;
  readonly rate: LinkRate;
  readonly expected: LinkRate;
  readonly reason: string;
}

const shareOf = ({ rate, expected }: Slowness): number =>
  rate.bytesPerSecond / expected.bytesPerSecond;

function faultOf(hierarchy: Hierarchy, fault: Slowness): CableFinding {
  const { link, rate, expected, reason } = fault;
  const share = `${formatPercent(shareOf(fault))} of ${describeRate(expected)}`;
  return {
    kind: "degraded",
    severity: "fault",
    ends: endsOf(hierarchy.topology, link),
    link,
    hosts: hierarchy.hostsBehind(link),
    evidence: `It runs at ${describeRate(rate)}, which carries ${share}. ${reason}`,
    remedy:
      rate.width < expected.width
        ? "Some lanes did not come up. Reseat both ends, and clean them if they are optical. " +
          "If it stays narrow, replace the cable."
        : "Reset the port with ibportstate, so that the link trains again. If it stays slow, check " +
          `that the cable is rated for ${expected.speed} and both ports allow it, then replace it.`,
  };
}

/** One notice for all the cables of a switch that may be slow on purpose. */
function noticeOf(hierarchy: Hierarchy, lags: DoubtfulLag[], rate: LinkRate): CableFinding {
  const { nodes, links } = hierarchy.topology;
  const [first] = lags;
  const { link, doubt } = first;
  const ports = lags.map(({ link: one }) => {
    const own = links.from[one] === doubt.at ? one : links.reverse[one];
    return links.portNames[links.port[own]];
  });
  const subject =
    lags.length === 1
      ? "It runs"
      : `The cables on ports ${inOrder(ports).join(", ")} of ${nodes[doubt.at].name} run`;
  return {
    kind: "degraded",
    severity: "notice",
    ends: endsOf(hierarchy.topology, link),
    link,
    hosts: inOrder(lags.flatMap((lag) => hierarchy.hostsBehind(lag.link))),
    evidence: `${subject} at ${describeRate(rate)}. ${describeLikes(first)}`,
    remedy:
      "This is as it should be if the hardware is older or the ports are split. If not, check " +
      `the speeds and widths that ${nodes[doubt.at].name} allows, and the type of cable.`,
  };
}

function describeLikes({ witnesses, likes, expected }: Lag): string {
  const verb = witnesses === 1 ? "runs" : "run";
  return `${countOf(witnesses, "cable")} ${likes} ${verb} at ${describeRate(expected)}.`;
}

function plannedNote({ topology }: Hierarchy, batches: DoubtfulLag[][], rate: LinkRate): string {
  const switches = inOrder(batches.map(([{ doubt }]) => topology.nodes[doubt.at].name));
  return (
    `${countOf(batches.flat().length, "cable")} on ${listSome(switches)} run at ` +
    `${describeRate(rate)}, slower than others of their tier. So regular a mix is taken to be on purpose.`
  );
}

function unjudgedNotes(cables: number, rated: number, judged: number): string[] {
  if (rated === 0) {
    return [
      "The topology gives no widths or speeds, so no cable was judged for its rate. " +
        "The output of ibnetdiscover or iblinkinfo has them.",
    ];
  }
  const unjudged = (count: number, lack: string): string[] =>
    count > 0
      ? [`The rate of ${countOf(count, "cable")} was not judged, for want of ${lack}.`]
      : [];
  return [
    ...unjudged(cables - rated, "a known width and speed"),
    ...unjudged(rated - judged, "a like or an earlier rate"),
  ];
}
