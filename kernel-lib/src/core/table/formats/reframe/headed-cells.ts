// What the cells below a header of ReFrame 4 say, once it is known which column each is in.

import type { Variable } from "./header";
import { stated, type Figure } from "./run";

export const unlabelled = (cell: string): string => stated(cell.replace(/^\w+=/, ""));

export function figureOf(variable: Variable, cells: readonly string[]): Figure {
  const { valueAt, nameAt, unitAt } = variable;
  const own = splitValue(cells[valueAt], variable);
  const partOf = (column: number, shared: string): string =>
    column === valueAt
      ? shared
      : stated(cells[column].replace(/^(?:perf_)?(?:var|name|units?)=/, ""));
  return {
    name: nameAt === undefined ? variable.name : partOf(nameAt, own.name),
    value: own.value,
    unit: unitAt === undefined ? "" : partOf(unitAt, own.unit),
  };
}

/** A cell such as `1.5`, `value=1.5`, `1.5 MB/s` or `copy=1.5 MB/s`. */
export function splitValue(cell: string, { valueAt, unitAt }: Variable): Figure {
  const equals = cell.lastIndexOf("=");
  const rest = cell.slice(equals + 1);
  const [value, ...unit] = unitAt === valueAt ? rest.split(" ") : [rest];
  const name = cell.slice(0, Math.max(equals, 0));
  return { name: stated(name), value: stated(value), unit: stated(unit.join(" ")) };
}

/** The figures in a block of any length, if each says its own name. */
export function namedFigures(
  cells: string[],
  variables: readonly Variable[],
): Figure[] | undefined {
  const first = variables.at(0);
  if (first?.nameAt === undefined) return undefined;
  const width = first.end - first.start;
  if (cells.length % width !== 0) return undefined;
  const before = new Array<string>(first.start).fill("");
  return Array.from({ length: cells.length / width }, (_, index) => {
    const own = cells.slice(index * width, (index + 1) * width).map((cell) => cell.trim());
    return figureOf(first, [...before, ...own]);
  });
}
