import { group } from "d3-array";
import { atPlace, FleetlensError, quote } from "../../core/error";
import { areMostly, isNumeral, isTimeLike, isWord } from "../../core/table/cell-looks";
import { isIndexName, isUnnamed, levelsOf } from "../../core/table/pandas-names";
import { cellAt, rawColumns, readRearranged, type RawColumn } from "../../core/table/raw-table";
import { simplified } from "../../core/table/roles";
import type { Column, Table } from "../../core/table/table";
import { SAMPLED_CELLS, unnamedWarning } from "../../core/table/unnamed-column";
import { columnsOfNodes, lookLikeNodes, PER_NODE_OPTION, rowPerNode } from "./column-per-node";
import { MeasurementLayout, type LayoutOptions } from "./measurement-layout";
import { noNodeColumn, noTimeColumn } from "./missing-columns";
import { describesGpu, isNvidiaSmi, refuseUnnamedGpus } from "./nvidia-smi";
import { USUAL_NAMES } from "./options";
import {
  couldNameNodes,
  DEFAULT_NODE,
  likelyNodeColumn,
  namesOfFiles,
  ONE_NODE_OPTION,
  overlapInTime,
  refuseUnknownMetric,
  takenForNodes,
  takenForOneNode,
} from "./unnamed-node";

/** A table that has its node and time columns. */
interface Shaped {
  readonly table: Table;
  /** Set if its node was made up: the columns that had no use. */
  readonly spare?: readonly RawColumn[];
}

/** Gives each table that was read raw its node and time columns, or says why it cannot. */
export function reshaped(tables: readonly Table[], options: LayoutOptions): Table[] {
  const layout = new MeasurementLayout(options);
  const shaped = tables.map((table): Shaped =>
    layout.isRaw(table.header) ? shape(table, layout, options) : { table },
  );
  for (const { table } of shaped) refuseUnnamedGpus(table);
  const nodeless = options.defaultNode === undefined ? shaped.filter(({ spare }) => spare) : [];
  const named = withNodesNamed(nodeless, tables.length, layout);
  return shaped.map((one) => withoutRowNumbers(named.get(one) ?? one.table, layout));
}

/** What the cells of a raw table say of its columns. */
interface Survey {
  readonly columns: readonly RawColumn[];
  /** Those with no use yet. */
  readonly spare: readonly RawColumn[];
  readonly hasNode: boolean;
  readonly warnings: readonly string[];
}

/** The layout to read measurements with. Its tables must then go through `reshaped`. */
export function measurementLayout(options: LayoutOptions): MeasurementLayout {
  const layout = new MeasurementLayout(options);
  return Object.assign(layout, { checkRaw: (raw: Table) => void survey(raw, layout, options) });
}

function survey(raw: Table, layout: MeasurementLayout, options: LayoutOptions): Survey {
  const warnings: string[] = [];
  const columns = withIndexNamed(
    rawColumns(raw)
      .map(withoutEmptyLevels)
      .map((column) => withLoadAsMetric(column, warnings)),
    layout,
    options,
    warnings,
  );
  const header = columns.map(({ name }) => name);
  const isOfGpus = isNvidiaSmi(header);
  const spare = columns.filter(
    ({ name, texts }) => !layout.hasUse(name, header) && !(isOfGpus && describesGpu(name, texts)),
  );
  const time = columns.at(layout.columnsOf("time", header).at(0) ?? columns.length);
  const hasNode = layout.hasNode(header);
  if (!time && !options.untimed) throw noTimeColumn(raw, spare, hasNode);
  if (!hasNode && (options.columnPerNode ?? options.defaultNode) === undefined)
    refuseSeveralNodes(raw, spare, time);
  return { columns, spare, hasNode, warnings };
}

function shape(raw: Table, layout: MeasurementLayout, options: LayoutOptions): Shaped {
  const { columns, spare, hasNode, warnings } = survey(raw, layout, options);
  const header = columns.map(({ name }) => name);
  const table = { ...raw, warnings: [...raw.warnings, ...warnings.map(inFile(raw))] };
  const withCells = (names: readonly string[], cells: readonly string[]): Table => {
    const cellsOf = (row: number): string[] => [...columns.map((it) => cellAt(it, row)), ...cells];
    const rows = { ...raw, header: [...header, ...names], cellsOf };
    return readRearranged(table, rows, layout, options);
  };
  if (hasNode) return { table: withCells([], []) };

  if (options.columnPerNode !== undefined) {
    const shared = columns.filter((column) => !spare.includes(column));
    const ofNodes = columnsOfNodes(raw, spare, table.warnings);
    const rows = rowPerNode(raw, shared, ofNodes, options.columnPerNode);
    return { table: readRearranged(table, rows, layout, options) };
  }
  // A column that is ignored keeps its name.
  const name = USUAL_NAMES.node.find((usual) => !header.includes(usual)) ?? "node";
  return { table: withCells([name], [options.defaultNode ?? DEFAULT_NODE]), spare };
}

/** Among columns with levels, `reset_index` names the time `('time', '')`. */
function withoutEmptyLevels(column: RawColumn): RawColumn {
  const levels = levelsOf(column.name)?.filter((level) => level !== "");
  return levels?.length === 1 ? { ...column, name: levels[0] } : column;
}

/** Under `cpu`, numbers with a fraction are a load, and would make each row a series. */
function withLoadAsMetric(column: RawColumn, warnings: string[]): RawColumn {
  if (
    simplified(column.name) !== "cpu" ||
    !areMostly(column.texts, (text) => /^\d+[.,]\d+ ?%?$/.test(text))
  )
    return column;
  warnings.push(`${quote(column.name)} has fractions, so it is read as the metric "cpu_value".`);
  return { ...column, name: "cpu_value" };
}

const inFile =
  ({ name }: Table) =>
  (message: string): string =>
    atPlace({ file: name }, message);

/** The unnamed index of a pandas table is the time if it holds times, and the node if it holds names. */
function withIndexNamed(
  columns: readonly RawColumn[],
  layout: MeasurementLayout,
  options: LayoutOptions,
  warnings: string[],
): RawColumn[] {
  const header = columns.map(({ name }) => name);
  const index = columns.filter(
    ({ name }) => isUnnamed(name) || (isIndexName(name) && !layout.hasUse(name, header)),
  );
  const times = index.filter(({ texts }) => areMostly(texts, isTimeLike));
  const names = index.filter((it) => !times.includes(it) && areMostly(it.texts, isWord));
  const time = layout.columnsOf("time", header).length === 0 && times.length === 1 && times[0];
  const isNodeOpen =
    !layout.hasNode(header) && (options.columnPerNode ?? options.defaultNode) === undefined;
  const node = isNodeOpen && names.length === 1 && names[0];
  if (node)
    warnings.push(`The index, with names such as ${quote(node.texts[0])}, is read as the node.`);
  return columns.flatMap((column, at) => {
    if (column === time || column === node)
      return { ...column, name: column === time ? "time" : "node" };
    if (!isUnnamed(column.name)) return column;
    const cells = Array.from(column.codes.subarray(0, SAMPLED_CELLS), (code) => column.texts[code]);
    const loss = layout.isSpare(column.name) && unnamedWarning(header, at, cells);
    if (loss) warnings.push(loss);
    // Other names tell series apart, and row numbers are of no use.
    const isKey = names.includes(column) && column.texts.length < column.codes.length;
    return isKey ? { ...column, name: `series:level_${index.indexOf(column)}` } : [];
  });
}

function refuseSeveralNodes(raw: Table, spare: readonly RawColumn[], time?: RawColumn): void {
  const likely = likelyNodeColumn(spare, time);
  if (likely || !time) throw noNodeColumn(raw, likely);
  const names = spare.filter(({ texts }) => !areMostly(texts, isWord)).map(({ name }) => name);
  if (!lookLikeNodes(names)) return;
  throw new FleetlensError(
    `This looks like a table with a column for each node, such as ${quote(names[0])}. Read it ` +
      `with ${PER_NODE_OPTION}, which names what was measured. If the columns are metrics of ` +
      `one node, name it with ${ONE_NODE_OPTION}.`,
    { file: raw.name },
  );
}

/** Decides whether the files with no node column are of one node or of one each, and says so. */
function withNodesNamed(
  nodeless: readonly Shaped[],
  files: number,
  layout: MeasurementLayout,
): Map<Shaped, Table> {
  if (nodeless.length === 0) return new Map();
  const tables = nodeless.map(({ table }) => table);
  const spare = nodeless.flatMap((one) => one.spare ?? []);
  for (const alike of group(spare.filter(couldNameNodes), ({ name }) =>
    simplified(name),
  ).values()) {
    const texts = [...new Set(alike.flatMap((column) => column.texts))].filter(Boolean);
    if (alike.length > 1 && texts.length > 1) throw noNodeColumn(tables[0], { ...alike[0], texts });
  }
  const nodes = overlapInTime(tables) ? namesOfFiles(tables.map(({ name }) => name)) : undefined;
  const numeric = spare.filter(({ texts }) => areMostly(texts, isNumeral)).map(({ name }) => name);
  const mayBeNodes = isNvidiaSmi(numeric) ? [] : [...new Set(numeric)];
  const isLong = tables.some(({ header }) => layout.columnsOf("metric", header).length > 0);
  if (tables.length === files && !isLong) refuseUnknownMetric(layout.wanted, tables, mayBeNodes);
  // A time and one value can mean nothing else.
  const isPlain = files === 1 && spare.length <= 1;
  const warning = nodes ? takenForNodes(nodes) : takenForOneNode(tables.length, mayBeNodes);
  return new Map(
    nodeless.map((one, at) => {
      const { columns, warnings } = one.table;
      const node = { ...columns[columns.length - 1], texts: [nodes?.[at] ?? DEFAULT_NODE] };
      const table = { ...one.table, columns: columns.with(-1, node) };
      return [one, isPlain ? table : { ...table, warnings: [...warnings, warning] }];
    }),
  );
}

/** A column `index` that only counts up is the row number of pandas, and no metric. */
function withoutRowNumbers(table: Table, layout: MeasurementLayout): Table {
  const countsUp = (value: number, row: number, all: Float64Array): boolean =>
    Number.isInteger(value) && (row === 0 ? value === 0 : value > all[row - 1]);
  const columns = table.columns.map((column, at): Column => {
    const name = table.header[at];
    const isIndex = isIndexName(name) && !layout.wanted?.includes(name);
    return isIndex && column.kind === "number" && column.values.every(countsUp)
      ? { kind: "skip" }
      : column;
  });
  return { ...table, columns };
}
