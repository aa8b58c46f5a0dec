import { readObjects } from "../core/table/read-objects";
import { withKind, type Holder, type Placing } from "./locate-site";
import { locationLayout, locationRows, NESTED, PARTS, type LocationRow } from "./location-table";
import { findMeasured, type MeasuredNode } from "./match-nodes";

/** The chassis, racks and other parts of a table of locations that hold these nodes. */
export function inRows(given: readonly object[], measured: readonly MeasuredNode[]): Placing {
  const rows =
    given.length === 0 ? [] : locationRows(readObjects("locations", given, locationLayout, {}));
  const own = rows.filter(
    ({ cluster }) =>
      cluster === undefined || cluster.toLowerCase() === measured.at(0)?.cluster.toLowerCase(),
  );
  const nodes = own.map(({ node }) => ({ id: node, name: node, kind: "host" as const }));
  const matches = [...findMeasured({ nodes }, measured).values()].filter(
    ({ length }) => length > 0,
  );
  const found = matches.flat().map((index) => own[index]);
  return {
    found: countNodes(found),
    lacking: measured.length - matches.length,
    holders: PARTS.flatMap((kind) => holderOf(kind, found, rows) ?? []),
  };
}

function holderOf(
  kind: string,
  found: readonly LocationRow[],
  rows: readonly LocationRow[],
): Holder | undefined {
  const name = found.at(0)?.[kind];
  if (name === undefined) return undefined;
  const [first] = found;
  const outer = NESTED.includes(kind) ? NESTED.slice(NESTED.indexOf(kind) + 1) : [];
  const isInside = (row: LocationRow): boolean =>
    [kind, ...outer].every((part) => row[part] === first[part]);
  if (!found.every(isInside)) return undefined;

  const namesakes = rows.filter((row) => row[kind] === name);
  const within = outer.flatMap((part) => {
    const value = first[part];
    const tellsApart = namesakes.some((row) => row[part] !== value);
    return value !== undefined && tellsApart ? [` in ${withKind(part, value)}`] : [];
  });
  const phrase = `${kind === "switch" ? "under" : "of"} ${withKind(kind, name)}${within.join("")}`;
  return { kind, name, size: countNodes(namesakes.filter(isInside)), phrase };
}

function countNodes(rows: readonly LocationRow[]): number {
  return new Set(rows.map(({ cluster = "", node }) => `${cluster}\n${node}`)).size;
}
