import { group, range } from "d3-array";
import { compareNaturally, joinKey } from "../../core/names";
import { simplified } from "../../core/table/roles";
import type { TextColumn } from "../../core/table/table";
import { combine, recode, whichOccur } from "./combine";
import type { Series } from "./history";
import { blankIfUnknown, markOf, unmarked } from "./marked-columns";
import { gpuColumn } from "./nvidia-smi";
import { textColumn, type Part } from "./part";
import { deviceOf, partInWords, type PartCell } from "./part-words";
import { placeVagueFailures } from "./vague-failures";

export type SeriesName = Omit<Series, "start" | "end">;

/** The `cpu` of measurements that name no part of their node. */
const DEFAULT_CPU = "0";

/** A series as one table names it. */
interface Found {
  readonly cluster: string;
  readonly node: string;
  readonly cells: readonly PartCell[];
  /** Whether its table has `series:` headers. */
  readonly isMarked: boolean;
  /** Its part, if the format has already put that in words. */
  readonly words?: string;
  /** Such as "2 nodes", for runs on several. */
  readonly span?: string;
}

/** Names the series of all tables, in natural order, and numbers each row by them. */
export function nameSeries(
  parts: readonly Part[],
  defaultCluster: string,
  into: Uint32Array,
): SeriesName[] {
  const found: Found[] = [];
  const codes = new Map<string, number>();
  const codeOf = (one: Found): number => {
    const key = JSON.stringify(one);
    const code = codes.get(key) ?? found.push(one) - 1;
    codes.set(key, code);
    return code;
  };
  for (const part of parts) numberRows(part, defaultCluster, codeOf, into.subarray(part.offset));
  placeVagueFailures(parts, found, into, codeOf);
  const isUsed = whichOccur(into, found.length);

  const names = namesOf(found);
  const order = range(names.length)
    .filter((code) => isUsed[code])
    .sort((a, b) => compareSeries(names[a], names[b]));
  const distinct: SeriesName[] = [];
  const ranks = new Uint32Array(names.length);
  for (const code of order) {
    const [last, name] = [distinct.at(-1), names[code]];
    if (!last || compareSeries(last, name) !== 0) distinct.push(name);
    // Where only some files name the part, theirs are the words.
    else if (last.part === "") distinct[distinct.length - 1] = name;
    ranks[code] = distinct.length - 1;
  }
  recode(into, ranks);
  return distinct;
}

function numberRows(
  { table, roles, keyColumns, spans }: Part,
  defaultCluster: string,
  codeOf: (found: Found) => number,
  into: Uint32Array,
): void {
  const { header } = table;
  const keys = [...(roles.cpu === undefined ? [] : [roles.cpu]), ...keyColumns];
  const isMarked = keys.some((column) => markOf(header[column]));
  // Files that share a folder need not share the order of their columns.
  if (isMarked) keys.sort((a, b) => compareColumns(unmarked(header[a]), unmarked(header[b])));
  const columns = [
    textColumn(table, roles.cluster, defaultCluster),
    textColumn(table, roles.node, ""),
    ...keys.map((column) => table.columns[column] as TextColumn),
  ];
  const gpu = gpuColumn(header);
  const nameOf = (column: number): string => (column === gpu ? "gpu" : unmarked(header[column]));
  const foundAt = (row: number): Found => {
    const [cluster, node, ...own] = columns.map(({ texts, codes }) =>
      texts[codes[row]].normalize(),
    );
    const cells = own.map((text, at): PartCell => [nameOf(keys[at]), text]);
    return {
      cluster,
      node,
      cells: isMarked ? cells.filter(([, text]) => blankIfUnknown(text) !== "") : cells,
      isMarked,
      ...(table.isPartInWords && { words: own[0] === DEFAULT_CPU ? "" : own[0] }),
      ...(spans && { span: spans.texts[spans.codes[row]] || undefined }),
    };
  };
  const { codes, count } = combine(
    spans ? [...columns, spans] : columns,
    into.subarray(0, table.length),
  );
  const known = new Int32Array(count).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    if (known[codes[row]] < 0) known[codes[row]] = codeOf(foundAt(row));
    into[row] = known[codes[row]];
  }
}

/** The CPU, then other hardware, then the rest by name. */
export function compareColumns(a: string, b: string): number {
  const rank = (name: string): number => (deviceOf(name) === "CPU" ? 0 : deviceOf(name) ? 1 : 2);
  return rank(a) - rank(b) || compareNaturally(simplified(a), simplified(b));
}

function namesOf(found: readonly Found[]): SeriesName[] {
  const marked = found.filter(({ isMarked }) => isMarked);
  const wordsOf = markedWords(marked.map(({ cells }) => cells));
  return found.map(({ cluster, node, cells, isMarked, words, span }) => {
    const part = words ?? (isMarked ? wordsOf(cells) : partInWords(cells));
    const texts = cells.map(([, text]) => text);
    let cpu: string;
    // A marked GPU 0 and the whole node must both differ from CPU 0.
    if (isMarked) cpu = deviceOf(cells.at(0)?.[0] ?? "") === "CPU" ? withoutCpu(part) : part;
    else if (texts.length === 0) cpu = marked.length > 0 ? "" : DEFAULT_CPU;
    else cpu = texts.length === 1 ? texts[0] : joinKey(texts);
    if (span !== undefined) {
      const spanned = (text: string): string => (part === "" ? span : `${text}, ${span}`);
      return { cluster, node, cpu: spanned(cpu), part: spanned(part) };
    }
    return { cluster, node, cpu, ...(part !== `CPU ${cpu}` && { part }) };
  });
}

const withoutCpu = (part: string): string => part.replace(/^CPU /, "");

/** Words for marked parts. Those that would read alike are spelt out, so that they stay apart. */
function markedWords(all: readonly (readonly PartCell[])[]): (cells: Found["cells"]) => string {
  const keyOf = (cells: Found["cells"]): string =>
    JSON.stringify(cells.map(([column, text]) => [deviceOf(column) ?? simplified(column), text]));
  const distinct = new Map(all.map((cells) => [keyOf(cells), cells]));
  const words = new Map<string, string>();
  for (const alike of group(distinct.values(), (cells) => partInWords(cells)).values())
    for (const cells of alike) words.set(keyOf(cells), partInWords(cells, alike.length > 1));
  return (cells) => words.get(keyOf(cells)) ?? "";
}

function compareSeries(a: SeriesName, b: SeriesName): number {
  const compare = (x: string, y: string): number => (x === y ? 0 : compareNaturally(x, y));
  return compare(a.cluster, b.cluster) || compare(a.node, b.node) || compare(a.cpu, b.cpu);
}
