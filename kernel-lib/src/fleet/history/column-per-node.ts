import { group, transpose } from "d3-array";
import { atPlace, FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { areMostly, isMissing, isWord } from "../../core/table/cell-looks";
import { levelsOf } from "../../core/table/pandas-names";
import { cellAt, type RawColumn, type Rearranged } from "../../core/table/raw-table";
import { NODE_LABELS, portRemover, tellingLabels } from "../../core/table/series-labels";
import type { Table } from "../../core/table/table";
import { splitUnit } from "./units";

export const PER_NODE_OPTION: string = theOption("columnPerNode", "--column-per-node METRIC");

/** `node_load1{instance="cn01:9100"}` from Prometheus, and `cpu.mean {host: cn01}` from InfluxDB. */
const LABELLED = /^([^{]*)\{(.*)\}$/;
const LABEL = /([\w.]+)\s*[=:]\s*(?:"((?:[^"\\]|\\.)*)"|([^,]*))/g;
const ADDRESS = /^[\w.-]+:\d{2,5}$|^\d+(?:\.\d+){3}$|^[a-z][\w-]*\d(?:\.[a-z][\w-]*){2,}$/i;
/** Numbered, these are the metrics of one node, as in `load5` or `p99`. */
const MEASURED =
  /^[mpqvxy]$|temp|load|fan|power|core|cpu|gpu|disk|metric|value|lat|freq|volt|sensor|avg|col|mem/i;

/** What a column's name says of its series. */
interface Named {
  readonly node: string;
  readonly metric?: string;
  readonly labels?: ReadonlyMap<string, string>;
}

/** Whether these names are more like those of nodes than of metrics. */
export function lookLikeNodes(names: readonly string[]): boolean {
  const isOfNode = (name: string): boolean => labelled(name) !== undefined || ADDRESS.test(name);
  const hasLevel = (nodeLevel(names) ?? namesOfPaths(names)) !== undefined;
  return names.some(isOfNode) || hasLevel || areNumbered(names.map(withoutUnit));
}

const withoutUnit = (name: string): string => splitUnit(name).name;

function areNumbered(names: readonly string[]): boolean {
  const numbered = [...new Set(names)].filter((name) => /\d/.test(name));
  const byStem = group(numbered, (name) => name.replace(/\d+/g, ""));
  const alike = [...byStem].filter(
    ([stem, all]) =>
      all.length > 1 && (!MEASURED.test(stem) || all.some((name) => /(?<!\d)0\d/.test(name))),
  );
  return 2 * alike.flatMap(([, all]) => all).length > new Set(names).size;
}

/** The levels of a pandas column, or the halves of a legend such as `cn01 - rx`. */
function partsOf(name: string): string[] | undefined {
  const halves = withoutUnit(name).split(" - ");
  return levelsOf(name) ?? (halves.length === 2 && !LABELLED.test(name) ? halves : undefined);
}

/** Of columns with two levels, the one that is plainly the node. */
function nodeLevel(names: readonly string[]): number | undefined {
  const levels = names.map(partsOf).filter((one) => one !== undefined);
  return [1, 0].find((at) => levels.length > 0 && lookLikeNodes(levels.map((one) => one[at])));
}

function labelled(name: string): Named | undefined {
  const match = LABELLED.exec(name);
  if (!match) return undefined;
  const labels = new Map(
    Array.from(match[2].matchAll(LABEL), (one) => [one[1], one.at(2) ?? one[3].trim()]),
  );
  const key = NODE_LABELS.find((label) => labels.has(label));
  if (key === undefined) return undefined;
  const [node, metric] = [labels.get(key) ?? "", labels.get("__name__") ?? match[1].trim()];
  labels.delete(key);
  labels.delete("__name__");
  return { node, labels, ...(metric !== "" && { metric }) };
}

/** Paths such as `nodes.cn01.power`, from Graphite or from JSON that has an object for each node. */
function namesOfPaths(names: readonly string[]): Named[] | undefined {
  const paths = names.map((name) => withoutUnit(name).split("."));
  const isPath = (name: string, at: number): boolean =>
    paths[at].length === paths[0].length &&
    !ADDRESS.test(name) &&
    !/[{(]| - /.test(withoutUnit(name));
  if (!names.every(isPath)) return undefined;
  const steps = transpose<string>(paths);
  const level = steps.findIndex(areNumbered);
  // `cn01.local` is a node's whole name.
  if (level < 0 || (level === 0 && new Set(steps[0]).size === names.length)) return undefined;
  const isOfMetric = steps.map((step, at) => at > level || (at < level && new Set(step).size > 1));
  return paths.map((path) => ({
    node: path[level],
    metric: path.filter((_, at) => isOfMetric[at]).join("."),
  }));
}

function namesOf(columns: readonly RawColumn[]): Named[] {
  const level = nodeLevel(columns.map(({ name }) => name)) ?? -1;
  return columns.map(({ name }): Named => {
    const levels = level >= 0 ? partsOf(name) : levelsOf(name);
    if (!levels) return labelled(name) ?? { node: withoutUnit(name) };
    const [node] = levels.splice(level, 1);
    return { node, metric: levels.join(".") };
  });
}

/** The columns that hold numbers. Each of the others gets a warning. */
export function columnsOfNodes(
  { name: file }: Table,
  spare: readonly RawColumn[],
  warnings: string[],
): RawColumn[] {
  const columns = spare.filter(({ name: column, texts }) => {
    const cells = texts.map(cleaned);
    const text = areMostly(cells, isWord) ? cells.find(isWord) : undefined;
    if (text === undefined && !cells.every(isMissing)) return true;
    const why = text === undefined ? "it has no values" : `it has text such as ${quote(text)}`;
    warnings.push(atPlace({ file, column }, `Not read as a node, since ${why}.`));
    return false;
  });
  if (columns.length > 0) return columns;
  throw new FleetlensError("No column has numbers, so none can be a node's.", { file });
}

/**
 * A row for each node and time. `shared` are the columns that hold for all nodes, such as the time.
 * The metric is called `metric`, unless the columns name several of their own.
 */
export function rowPerNode(
  table: Table,
  shared: readonly RawColumn[],
  columns: readonly RawColumn[],
  metric: string,
): Rearranged {
  const asNamed = namesOfPaths(columns.map(({ name }) => name)) ?? namesOf(columns);
  const withoutPort = portRemover(asNamed.map(({ node }) => node));
  const hasSeveral = new Set(asNamed.map((one) => one.metric)).size > 1;
  const named = asNamed.map((one, at) => {
    const { unit } = levelsOf(columns[at].name) ? { unit: "" } : splitUnit(columns[at].name);
    const name = (hasSeveral ? one.metric : undefined) ?? metric;
    return {
      ...one,
      column: columns[at],
      node: withoutPort(one.node),
      metric: unit === "" || splitUnit(name).unit !== "" ? name : `${name} [${unit}]`,
    };
  });
  const labels = tellingLabels([...group(named, (one) => `${one.node}\n${one.metric}`).values()]);
  const metrics = [...new Set(named.map((one) => one.metric))];
  const keyOf = (one: Named): string[] => [
    one.node,
    ...labels.map((label) => one.labels?.get(label) ?? ""),
  ];
  const series = [...group(named, (one) => JSON.stringify(keyOf(one))).values()].map((all) => {
    const twin = all.find((one) => all.find((it) => it.metric === one.metric) !== one);
    if (twin) {
      const cause = `Another column is of ${quote(twin.node)} too. Rename or remove one.`;
      throw new FleetlensError(cause, { file: table.name, column: twin.column.name });
    }
    const own = metrics.map((name) => all.find((one) => one.metric === name)?.column);
    return { key: keyOf(all[0]), own, column: all.length === 1 ? all[0].column.name : undefined };
  });
  const names = series.map(({ column }) => column);
  const { placeOf } = table;
  return {
    header: [
      ...shared.map(({ name }) => name),
      "node",
      ...labels.map((label) => `series:${label}`),
      ...metrics,
    ],
    length: table.length * series.length,
    cellsOf(position) {
      const row = Math.floor(position / series.length);
      const { key, own } = series[position % series.length];
      const values = own.map((column) => (column ? cleaned(cellAt(column, row)) : ""));
      // Series that were sampled at different times leave each other's rows empty.
      if (values.every(isMissing)) return undefined;
      return [...shared.map((column) => cellAt(column, row)), ...key, ...values];
    },
    placeOf: placeAmong(placeOf, names),
  };
}

/** Grafana writes "undefined" where a series has no point. */
const cleaned = (cell: string): string => (cell === "undefined" ? "" : cell);

// Made apart, so that it keeps no cells alive.
function placeAmong(
  placeOf: Table["placeOf"],
  columns: readonly (string | undefined)[],
): Rearranged["placeOf"] {
  return (position) => {
    const column = columns[position % columns.length];
    return { ...placeOf(Math.floor(position / columns.length)), ...(column && { column }) };
  };
}
