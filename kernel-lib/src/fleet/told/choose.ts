import { FleetlensError, quote } from "../../core/error";
import { describeAlert } from "../alerts/describe";
import type { OpenAlert } from "./standing";

/** A shorter start of an id could be a mistyped node, since both may be digits. */
const SHORTEST_PREFIX = 3;
const LISTED = 5;

/** The one open alert that an id, the start of one, or a node names. */
export function chooseAlert(open: readonly OpenAlert[], name: string, file: string): OpenAlert {
  const exact = open.find(({ alert }) => alert === name);
  if (exact) return exact;
  // Someone who names one node does not mean to quiet the whole cluster.
  const named = open.filter(
    ({ alert, nodes, wholeCluster }) =>
      (name.length >= SHORTEST_PREFIX && alert.startsWith(name)) ||
      (!wholeCluster && nodes.includes(name)),
  );
  if (named.length === 1) return named[0];
  const listed = (named.length > 0 ? named : open)
    .slice(0, LISTED)
    .map((one) => `${one.alert} for ${quote(`${one.cluster}, ${describeAlert(one)}`)}`);
  const cause =
    named.length > 0
      ? `${quote(name)} names ${named.length} open alerts.`
      : `No open alert has the id ${quote(name)}, or is that node's own.`;
  const remedy = listed.length > 0 ? ` Give an id, such as ${listed.join(", or ")}.` : "";
  throw new FleetlensError(cause + remedy, { file });
}
