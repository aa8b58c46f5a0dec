import { FleetlensError, quote } from "../../core/error";
import { describeEnd } from "../topology/cable-ends";
import type { ToldFinding } from "./state";
import { describeTrouble } from "./wording";

/** A shorter start of an id could be a mistyped node. */
const SHORTEST_PREFIX = 3;
const LISTED = 5;

/**
 * The findings at a port such as `leaf02[12]`, or at every port of a node, or else the one that has an
 * id or the start of one.
 */
export function chooseFindings(
  all: readonly ToldFinding[],
  name: string,
  file: string,
): ToldFinding[] {
  const atEnd = all.filter(({ trouble }) =>
    trouble.ends.some((end) =>
      [end, { ...end, device: undefined }]
        .flatMap((one) => [describeEnd(one), describeEnd({ ...one, port: null })])
        .includes(name),
    ),
  );
  if (atEnd.length > 0) return atEnd;
  const byId = all.filter(({ alert }) => name.length >= SHORTEST_PREFIX && alert.startsWith(name));
  if (byId.length === 1) return byId;
  const listed = (byId.length > 0 ? byId : all)
    .slice(0, LISTED)
    .map(({ alert, trouble }) => `${alert} for ${quote(describeTrouble(trouble))}`);
  const cause =
    byId.length > 0
      ? `${quote(name)} starts ${byId.length} ids.`
      : `No open finding has the id ${quote(name)}, or is at that node or port.`;
  const remedy = listed.length > 0 ? ` Give an id, such as ${listed.join(", or ")}.` : "";
  throw new FleetlensError(cause + remedy, { file });
}
