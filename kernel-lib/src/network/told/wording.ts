import { flatGroup, greatest, rollup } from "d3-array";
import { countOf, formatCount, formatMinute } from "../../core/format";
import { compressHostlist, fitsHostlist } from "../../core/hostlist";
import { listNames } from "../../core/names";
import type { Item } from "../../core/telling/news";
import { describeCable, describeEnd, type CableEnd } from "../topology/cable-ends";
import { isKnown } from "./cable-finder";
import type { CableEvent, Ending, Hold, Trouble } from "./state";

/** So many like findings at one switch are more likely the switch's than their cables'. */
const LEAST_BUNDLE = 4;
const MOST_BUNDLES = 20;
const CABLES_NAMED = 3;
const LONGEST_HOSTLIST = 120;

export const HOLD_WORDS: Readonly<Record<Hold, string>> = {
  absent: "The cable is still not in the topology.",
  quiet: "Its counters have stood still, but not yet for long enough.",
  unchecked: "This run could not check that on this cable.",
  gone: "The cable is no longer in the topology, which does not mend it.",
  "no-faster": "It no longer stands out from its like, but runs no faster.",
};

const ENDING_WORDS: Readonly<Record<Ending, string>> = {
  mended: "mended",
  accepted: "accepted as it is",
  settled: "no longer out of place",
};

/** Like findings that are told as one. */
export interface Bundle<One> {
  readonly all: readonly One[];
  /** The switch that they share, if there are several and they do. */
  readonly hub?: CableEnd;
}

/**
 * Keeps the order, but joins the like findings of a switch. Past so many bundles, all the like ones
 * that are left are joined, so every kind is still told. `likeness` is what else they must share.
 */
export function bundled<One extends Trouble>(
  findings: readonly One[],
  likeness: (one: One) => unknown = () => null,
): Bundle<One>[] {
  const sortOf = (one: One): string => JSON.stringify([one.kind, one.severity, likeness(one)]);
  const keysOf = (one: One): string[] => one.ends.filter(isKnown).map(({ id }) => sortOf(one) + id);
  const counts = rollup(findings.flatMap(keysOf), ({ length }) => length, String);
  const hubOf = (one: One): CableEnd =>
    greatest(one.ends, ({ id }) => counts.get(sortOf(one) + id)) ?? one.ends[0];
  const bundles = flatGroup(findings, (one) => sortOf(one) + hubOf(one).id).flatMap(
    ([, all]): Bundle<One>[] =>
      all.length < LEAST_BUNDLE
        ? all.map((one) => ({ all: [one] }))
        : [{ all, hub: hubOf(all[0]) }],
  );
  const rest = flatGroup(bundles.slice(MOST_BUNDLES), ({ all }) => sortOf(all[0]));
  return [
    ...bundles.slice(0, MOST_BUNDLES),
    ...rest.map(([, own]) => (own.length === 1 ? own[0] : { all: own.flatMap(({ all }) => all) })),
  ];
}

/** Its cable, and how many went with that, so that a lost switch is not taken for one cable. */
export function describeTrouble({ ends, alsoGone }: Trouble): string {
  return describeCable(ends) + (alsoGone ? ` with ${countOf(alsoGone.length, "other cable")}` : "");
}

/** `leaf03[5] to cn021 mlx5_0[1]`, or `12 cables of leaf02, such as …` */
export function describeCables({ all, hub }: Bundle<Trouble>): string {
  const named = all.slice(0, CABLES_NAMED).map(describeTrouble);
  if (all.length === 1) return named[0];
  const whose = hub ? ` of ${describeEnd({ ...hub, port: null })}` : "";
  const more =
    all.length > named.length ? ` and ${formatCount(all.length - named.length)} more` : "";
  const noun = all.some(({ alsoGone }) => alsoGone) ? "finding" : "cable";
  return `${countOf(all.length, hub ? noun : `more ${noun}`)}${whose} (${named.join(", ")}${more})`;
}

/** All of the names, for a program. Any that a hostlist cannot hold are quoted after it. */
export function hostlistOf(hosts: readonly string[]): string {
  const odd = hosts.filter((name) => !fitsHostlist(name));
  return [compressHostlist(hosts.filter(fitsHostlist)), listNames(odd)].filter(Boolean).join(", ");
}

/** `Hosts behind it: cn[009-016].` A long hostlist is cut, so that nobody takes it for whole. */
export function describeHosts(all: readonly Trouble[], longest: number = LONGEST_HOSTLIST): string {
  const hosts = [...new Set([...new Set(all.map((one) => one.hosts))].flat())];
  if (hosts.length === 0) return "";
  const list = hostlistOf(hosts);
  const shown =
    list.length > longest
      ? `${list.slice(0, longest)}… (${formatCount(hosts.length)} in all)`
      : list;
  return `${hosts.length > 1 ? "Hosts" : "Host"} behind ${all.length > 1 ? "them" : "it"}: ${shown}`;
}

/** A line for each piece of news. The events of one run stay together, so that their order holds. */
export function itemsOf(events: readonly CableEvent[], fabric: string): Item<CableEvent>[] {
  const likeness = ({ time, type, cause, reminder }: CableEvent): unknown => [
    time,
    type,
    cause,
    reminder,
  ];
  return bundled(events, likeness).map((bundle) => ({
    events: bundle.all,
    line: lineOf(bundle, fabric),
  }));
}

function lineOf(bundle: Bundle<CableEvent>, fabric: string): string {
  const { all } = bundle;
  const [{ alert, time, type, kind, severity, evidence, remedy, cause, reminder }] = all;
  const which = all.length === 1 ? `${severity} ${alert}` : `${severity}s`;
  const head = `${formatMinute(+time)} ${which} ${reminder ? "still open" : type} on ${fabric}: ${kind}, ${describeCables(bundle)}`;
  if (cause) return `${head}: ${ENDING_WORDS[cause]}.`;
  const hosts = describeHosts(all);
  return [
    `${head}.`,
    reminder && `The acknowledgement (${reminder}) has ended.`,
    hosts && `${hosts}.`,
    all.length > 1 ? `The first: ${evidence}` : evidence,
    remedy,
  ]
    .filter(Boolean)
    .join(" ");
}
