import { group } from "d3-array";
import { atPlace, FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { toOneUnit } from "../../core/table/one-unit";
import type { ValueColumn } from "../../core/table/table";
import { commonUnit, conversion, multiplierNamed, scaled } from "../../core/table/units";
import { textColumn, type Part } from "./part";
import { splitUnit } from "./units";

/** The values that one table has for one metric. */
export interface MetricSource {
  readonly name: string;
  readonly unit: string;
  /** Set where the cells chose the unit, so that another file may have chosen another. */
  readonly isUnitOfCells?: boolean;
  readonly part: Part;
  readonly column: string;
  readonly values: Float64Array;
  /** In long form, the rows that belong to this metric. */
  readonly rows?: readonly number[];
}

export function metricSources(parts: readonly Part[], warnings: string[]): MetricSource[] {
  const sources = parts.flatMap((part) => {
    const wide = wideSources(part);
    if (part.roles.value === undefined) return wide;
    for (const { column, values } of wide) {
      if (values.every(Number.isNaN)) continue;
      const message = "Not read, since a table in long form has its numbers in the value column.";
      warnings.push(atPlace({ file: part.table.name, column }, message));
    }
    return longSources(part, part.roles.value, warnings);
  });
  refuseTextInMetrics(parts, sources);
  return [...group(sources, ({ name }) => name).values()].flatMap(inCommonUnit);
}

/** One file may have only `950 MB/s`, and the next only `1.2 GB/s`. */
function inCommonUnit(sources: MetricSource[]): MetricSource[] {
  const movable = sources.filter(({ isUnitOfCells }) => isUnitOfCells);
  if (movable.length === 0) return sources;
  const stated = sources.find(({ unit, isUnitOfCells }) => unit !== "" && !isUnitOfCells);
  const unit = stated?.unit ?? commonUnit(movable.map((source) => source.unit));
  return sources.map((source) => {
    if (!source.isUnitOfCells || source.unit === unit) return source;
    const factor = unit === "" ? multiplierNamed(source.unit) : conversion(source.unit, unit);
    if (factor === undefined) return source;
    return { ...source, unit, values: source.values.map((value) => scaled(value, factor)) };
  });
}

function wideSources(part: Part): MetricSource[] {
  const { header, columns } = part.table;
  return columns.flatMap((column, index) => {
    if (column.kind !== "number" || index === part.roles.value) return [];
    const { name, unit: stated } = splitUnit(header[index]);
    const { values, unit = stated } = column;
    const isUnitOfCells = column.unit !== undefined && (unit !== stated || unit === "");
    return [{ name, unit, isUnitOfCells, part, column: header[index], values }];
  });
}

function longSources(part: Part, valueColumn: number, warnings: string[]): MetricSource[] {
  const { table, roles } = part;
  const { values: asWritten, cellUnits } = table.columns[valueColumn] as ValueColumn;
  const values = cellUnits ? asWritten.slice() : asWritten;
  const column = table.header[valueColumn];
  const labels = [roles.metric, roles.subgroup, roles.unit].map((column) =>
    textColumn(table, column, ""),
  );
  const groups = new Map<number, number[]>();
  for (let row = 0; row < table.length; row++) {
    let key = 0;
    for (const { codes, texts } of labels) key = key * texts.length + codes[row];
    const rows = groups.get(key);
    if (rows) rows.push(row);
    else groups.set(key, [row]);
  }
  return Array.from(groups.values(), (rows) => {
    const [label, subgroup, ownUnit] = labels.map(({ codes, texts }) => texts[codes[rows[0]]]);
    const { name, unit: inLabel } = splitUnit(label);
    const stated = ownUnit || inLabel;
    const { unit, fault, doubt } = cellUnits
      ? toOneUnit(values, cellUnits, rows, { name, unit: stated })
      : { unit: stated, fault: undefined, doubt: undefined };
    if (doubt) warnings.push(atPlace({ ...table.placeOf(doubt.row), column }, doubt.cause));
    if (fault) {
      const place = { ...table.placeOf(fault.row), column };
      throw new FleetlensError(`In the metric ${quote(name)}, ${fault.cause}`, place);
    }
    return {
      name: subgroup === "" ? name : `${name}_${subgroup}`,
      unit,
      isUnitOfCells: unit !== stated,
      part,
      column,
      values,
      rows,
    };
  });
}

/** A column that is text in one file and numbers in another would otherwise leave a silent gap. */
function refuseTextInMetrics(parts: readonly Part[], sources: readonly MetricSource[]): void {
  for (const { table } of parts) {
    table.columns.forEach((column, index) => {
      if (column.kind !== "skip" || !column.example) return;
      const { name } = splitUnit(table.header[index]);
      const other = sources.find(
        (source) => source.name === name && !source.values.every(Number.isNaN),
      );
      if (!other) return;
      throw new FleetlensError(
        `${quote(column.example.text)} is not a number, but this column has numbers in ` +
          `${other.part.table.name}. Correct it, or leave this file out. To do without the column, use ${theOption("ignoreColumns", "--ignore-column")}.`,
        column.example.place,
      );
    });
  }
}
