import { FleetlensError, quote } from "../error";
import { parseLooseJson } from "./formats/whole-json";
import { flattened, isObject, isPlain, namedValues, type Cells } from "./json-row";
import { pandasRows } from "./pandas-json";
import { isReadAsItStands } from "./raw-table";
import type { Layout } from "./table";

const DEEPEST = 8;
const KEYS_NAMED = 8;

/**
 * The rows of JSON that is no plain list of them: pandas' other orients, and results that are nested
 * in a run which names their node or time. Undefined if it is damaged, or is a plain list after all.
 */
export function rowsOfDocuments(file: string, text: string, layout: Layout): Cells[] | undefined {
  const document = parsed(text) ?? parsedLines(text);
  if (document === undefined) return undefined;
  const isForMeasurements = layout.isRaw !== undefined;
  const table = isObject(document) ? pandasRows(document, layout) : undefined;
  if (table || !isForMeasurements) return table;
  if (Array.isArray(document) && document.length > 0 && document.every(Array.isArray)) {
    const cause =
      "This is JSON with lists of values and no column names, such as a matrix. Write an object " +
      'for each row, as pandas does with orient="table".';
    throw new FleetlensError(cause, { file });
  }
  const keyed = isObject(document) ? rowsByName(document, layout) : undefined;
  if (keyed) return keyed;
  const runs: unknown[] = [document].flat();
  if (!runs.every(isObject)) return undefined;
  if (runs.some((run) => listsIn(run, "", 0).length > 0)) {
    const rows = runs.map((run) => unnested(run, layout, !Array.isArray(document), 0));
    return rows.every((some) => some !== undefined) ? rows.flat() : undefined;
  }
  if (isObject(document)) refuseRowless(file, document, layout);
  return undefined;
}

/** Such as `{"cn01": [...], "cn02": [...]}`, whose rows lack the node that their key gives. */
function rowsByName(document: Cells, layout: Layout): Cells[] | undefined {
  const lists = listsIn(document, "", DEEPEST);
  const headers = new Set(lists.map(([, [first]]) => Object.keys(first).join("\n")));
  const filled = Object.values(document).filter((one) => !Array.isArray(one) || one.length > 0);
  const isAlike = lists.length > 1 && lists.length === filled.length && headers.size === 1;
  if (!isAlike || isReadAsItStands(layout, Object.keys(lists[0][1][0]))) return undefined;
  const rows = lists.flatMap(([name, items]) =>
    items.map((item) => flattened({ "Unnamed: 0": name, ...item })),
  );
  return rows.every((row) => typeof row !== "string") ? rows : undefined;
}

function refuseRowless(file: string, document: Cells, layout: Layout): void {
  const cells = flattened(document);
  if (typeof cells === "string" || Object.keys(cells).some((key) => layout.recognises(key))) return;
  const keys = Object.keys(document).slice(0, KEYS_NAMED).map(quote).join(", ");
  throw new FleetlensError(
    `This is JSON with no rows${keys && `, only fields such as ${keys}`}. Measurements are a list ` +
      'of objects such as {"node": "cn01", "time": "2025-03-01", "power": 95}.',
    { file },
  );
}

function parsed(text: string): unknown {
  try {
    return parseLooseJson(text);
  } catch {
    return undefined;
  }
}

function parsedLines(text: string): unknown[] | undefined {
  const documents: unknown[] = [];
  // As JSON Lines, or as `jq` prints several objects.
  for (const piece of text.trim().split(/(?<=\})\s*\n(?=\{)/)) {
    const document = parsed(piece);
    if (document === undefined) return undefined;
    documents.push(document);
  }
  return documents;
}

/** The lists of objects in an object, each with its path. */
function listsIn(object: Cells, path: string, depth: number): [string, Cells[]][] {
  return Object.entries(object).flatMap(([key, value]): [string, Cells[]][] => {
    if (isObject(value)) return depth < DEEPEST ? listsIn(value, `${path}${key}.`, depth + 1) : [];
    const isList = Array.isArray(value) && value.length > 0 && value.every(isObject);
    return isList ? [[path + key, value]] : [];
  });
}

/**
 * A row for each item of an object's one list, with the object's own fields. Of a `wrapper` around
 * the whole file, only the fields with a role are kept. Undefined if several lists could be the rows.
 */
function unnested(
  object: Cells,
  layout: Layout,
  isWrapper: boolean,
  depth: number,
): Cells[] | undefined {
  const own = flattened(object);
  if (typeof own === "string" || depth > DEEPEST) return undefined;
  const all = listsIn(object, "", 0).filter(([, items]) => !namedValues(items));
  const known = all.filter(([, [first]]) =>
    Object.keys(first).some((key) => layout.recognises(key)),
  );
  const withNumbers = all.filter(([, [first]]) =>
    Object.values(first).some((value) => typeof value === "number" || !isPlain(value)),
  );
  const lists = known.length > 0 ? known : withNumbers;
  if (lists.length !== 1) return lists.length === 0 ? [own] : undefined;

  const [[path, items]] = lists;
  const shared = Object.entries(own).flatMap(([key, cell]): [string, unknown][] => {
    const last = key.slice(key.lastIndexOf(".") + 1);
    if (layout.recognises(last) && !path.endsWith(last))
      return [[Object.hasOwn(own, last) ? key : last, cell]];
    return isWrapper || path.endsWith(key) ? [] : [[key, cell]];
  });
  const rows = items.map((item) => unnested(item, layout, false, depth + 1));
  if (!rows.every((some) => some !== undefined)) return undefined;
  return rows.flat().map((row) => joined(shared, row, path));
}

/** A small `time` under a run's own is how long a result took, and any other field is the more exact. */
function joined(shared: readonly [string, unknown][], row: Cells, path: string): Cells {
  const hasTime = shared.some(([key]) => /^(?:time|date|start)/i.test(key));
  const cells = Object.entries(row).map(([key, cell]): [string, unknown] => {
    const isDuration = hasTime && key === "time" && typeof cell === "number" && cell < 1e8;
    const isRival = key === "name" && shared.some(([other]) => other === key);
    return [isDuration || isRival ? `${path}.${key}` : key, cell];
  });
  return Object.fromEntries([...shared, ...cells]);
}
