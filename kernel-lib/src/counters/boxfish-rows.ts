import { FleetlensError } from "../support/error";
import { countOf } from "../support/format";
import { linksOf } from "../topology/find";
import type { BoxfishMeta, TableEntry } from "../topology/formats/boxfish-meta";
import { nodeAt } from "../topology/grid";
import { columnNamed, type BoxfishTable } from "./boxfish-table";

export type RunTable = BoxfishTable & TableEntry;

/** For each node or link that a table has, its rows: one for each frame, in order. */
export type RowsByElement = ReadonlyMap<number, readonly number[]>;

/** Ids mean nothing by themselves: `located` is a table that gives each one's coordinates. */
export function rowsByElement(
  meta: BoxfishMeta,
  table: RunTable,
  located: RunTable,
): RowsByElement {
  const elements = elementsById(meta, located);
  const rows = new Map<number, number[]>();
  columnNamed(table, table.field).forEach((id, row) => {
    const element = elements.get(id);
    if (element === undefined) {
      const cause = `The id ${id} has no coordinates in ${located.name}.`;
      throw new FleetlensError(cause, table.placeOf(row));
    }
    if (!rows.get(element)?.push(row)) rows.set(element, [row]);
  });
  const [first] = rows.values();
  for (const own of rows.values()) {
    if (own.length === first.length) continue;
    throw new FleetlensError(
      `This id has ${countOf(own.length, "row")}, and the first has ${first.length}. ` +
        "Each needs one for every frame: the file may be cut short.",
      table.placeOf(own[own.length - 1]),
    );
  }
  return rows;
}

function elementsById(
  { topology, coordinates }: BoxfishMeta,
  table: RunTable,
): Map<number, number> {
  const sizes = topology.grid?.sizes ?? [];
  const locator = (names: readonly string[]): ((row: number) => number) => {
    const columns = names.map((name) => columnNamed(table, name));
    return (row) => {
      const point = columns.map((column) => column[row]);
      if (point.every((at, axis) => Number.isInteger(at) && at >= 0 && at < sizes[axis])) {
        return nodeAt(sizes, point);
      }
      const cause = `${point.join(",")} is outside the ${sizes.join("×")} machine of the meta file.`;
      throw new FleetlensError(cause, table.placeOf(row));
    };
  };
  const ofNodes = table.holds === "nodes";
  const source = locator(ofNodes ? coordinates.node : coordinates.source);
  const destination = ofNodes ? source : locator(coordinates.destination);
  const candidatesAt = (row: number): number[] => {
    const [from, to] = [source(row), destination(row)];
    return ofNodes ? [from] : linksOf(topology, from).filter((at) => topology.links.to[at] === to);
  };

  const elements = new Map<number, number>();
  const taken = new Set<number>();
  columnNamed(table, table.field).forEach((id, row) => {
    // On an axis of two nodes, both ports lead to the same neighbour: + comes first.
    const candidates = candidatesAt(row);
    const element = elements.get(id) ?? candidates.find((candidate) => !taken.has(candidate));
    if (element === undefined || !candidates.includes(element)) {
      const cause =
        candidates.length === 0
          ? "The two ends of this link are not neighbours."
          : `The id ${id} and its coordinates do not go together as they do in earlier rows.`;
      throw new FleetlensError(cause, table.placeOf(row));
    }
    elements.set(id, element);
    taken.add(element);
  });
  return elements;
}
