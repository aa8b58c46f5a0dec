import { extent, pairs, sort } from "d3-array";
import { FleetlensError } from "../../core/error";
import { listNames, unknownName } from "../../core/names";
import { theOption } from "../../core/options";
import { areMostly, isMissing, isNumeral, isTimeLike, isWord } from "../../core/table/cell-looks";
import type { RawColumn } from "../../core/table/raw-table";
import { simplified } from "../../core/table/roles";
import type { Table, ValueColumn } from "../../core/table/table";
import { PER_NODE_OPTION } from "./column-per-node";
import { combine } from "./combine";
import { mayBeVersion, mayTellSeriesApart } from "./label-names";
import { columnOption } from "./measurement-layout";
import { splitUnit } from "./units";

export const DEFAULT_NODE = "default";
export const ONE_NODE_OPTION: string = theOption("defaultNode", "--default-node NAME");

const MACHINE =
  /^(?:machine|server|srv|host|node|instance|system|box|worker|blade|runner|agent|vm|computer|nid)(?:name|id|no|nr|num|number)?$|^id$/;
/** Such as `gpu_node` or `Compute Host ID`, unlike `tasks_per_node` and `num_node`. */
const ENDS_IN_MACHINE =
  /^(?!n_|num|.*per[\W_])\w+[\W_](?:node|host|machine|server)(?:[\W_]?(?:id|no|nr|number))?$/i;
/** Text that changes from run to run on one machine. */
const OF_A_RUN =
  /(?:status|state|result|comments?|notes?|description|message|branch|sha|hash|author|user|url|run|build)(?:id)?$/;

const isNamedForMachine = ({ name }: RawColumn): boolean =>
  MACHINE.test(simplified(name)) || ENDS_IN_MACHINE.test(name);
const filled = ({ texts }: RawColumn): string[] => texts.filter((text) => !isMissing(text));
const isWhole = (text: string): boolean => /^\d+$/.test(text);

/** Whether a column could name nodes, going by its cells, and even if it has one value here. */
export function couldNameNodes(column: RawColumn): boolean {
  const name = simplified(column.name);
  if (isNamedForMachine(column))
    return column.texts.every((text) => isWhole(text) || !isNumeral(text));
  if (name === "index" && column.texts.every(isWhole))
    return column.texts.length < column.codes.length;
  const isKnown =
    OF_A_RUN.test(name) || mayBeVersion(column.name) || mayTellSeriesApart(column.name);
  return !isKnown && areMostly(column.texts, (text) => isWord(text) && !isTimeLike(text));
}

/** Of the columns with no other use, the one most likely to tell several nodes apart. */
export function likelyNodeColumn(
  spare: readonly RawColumn[],
  time: RawColumn | undefined,
): RawColumn | undefined {
  const varying = spare.filter((column) => column.texts.length > 1);
  const named = varying.filter((column) => couldNameNodes(column) && filled(column).length > 1);
  // Whole numbers under any name, if each time has several rows and they tell those apart.
  const numbersRows = (column: RawColumn): boolean =>
    time !== undefined &&
    spare.length > 1 &&
    2 * Math.max(time.texts.length, column.texts.length) <= time.codes.length &&
    !mayTellSeriesApart(column.name) &&
    column.texts.every(isWhole) &&
    new Set(combine([time, column]).codes).size === time.codes.length;
  return named.find(isNamedForMachine) ?? named.at(0) ?? varying.find(numbersRows);
}

/** Whether files cover the same time, as those of several nodes do, or follow one another. */
export function overlapInTime(tables: readonly Table[]): boolean {
  const spans = tables.flatMap(({ columns }) => {
    const times = columns.find((column): column is ValueColumn => column.kind === "time");
    const [first, last] = extent(times?.values ?? []);
    return first === undefined ? [] : [{ first, last }];
  });
  const inOrder = sort(spans, ({ first }) => first);
  return pairs(inOrder).some(([a, b]) => b.first < a.last || b.first === a.first);
}

/** The part of each path that the others lack: `cn01` of `logs/cn01/gpu.csv`. */
export function namesOfFiles(files: readonly string[]): string[] {
  const paths = files.map((file) => file.replace(/(?:\.[a-z]+)?(?:\.gz)?$/i, "").split("/"));
  const isShared = (at: number): boolean => paths.every((path) => path.at(at) === paths[0].at(at));
  while (paths.every((path) => path.length > 1) && (isShared(0) || isShared(-1))) {
    const at = isShared(0) ? 0 : -1;
    for (const path of paths) path.splice(at, 1);
  }
  return paths.map((path) => path.join("/"));
}

/** Whoever asks for `power` among `thor` and `odin` most likely has a column for each node. */
export function refuseUnknownMetric(
  wanted: readonly string[] | undefined,
  tables: readonly Table[],
  mayBeNodes: readonly string[],
): void {
  const names = tables.flatMap(({ header }) => header.map((name) => splitUnit(name).name));
  if (wanted?.length !== 1 || names.includes(wanted[0]) || mayBeNodes.length < 2) return;
  const known = mayBeNodes.map((name) => splitUnit(name).name);
  const { message } = unknownName("metric", wanted[0], known);
  throw new FleetlensError(`${message} If those are nodes, use ${PER_NODE_OPTION}.`);
}

export function takenForOneNode(files: number, metrics: readonly string[]): string {
  const what = files > 1 ? `the ${files} files that have none` : "the rows without one";
  const perNode =
    metrics.length > 1 ? ` If ${listNames(metrics)} are nodes, use ${PER_NODE_OPTION}.` : "";
  return (
    `There is no node column, so ${what} are read as one node. Confirm that with ` +
    `${ONE_NODE_OPTION}, or name the column with ${columnOption("node")}.${perNode}`
  );
}

export function takenForNodes(nodes: readonly string[]): string {
  return (
    "Files with no node column cover the same time, so each is read as a node: " +
    `${listNames(nodes)}. If they are of one node, name it with ${ONE_NODE_OPTION}.`
  );
}
