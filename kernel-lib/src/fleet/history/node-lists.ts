import { group, sum, union } from "d3-array";
import { atPlace, quote } from "../../core/error";
import { countHostlist, expandHostlist, MOST_NODES_CREDITED } from "../../core/hostlist";
import { splitNumber } from "../../core/names";
import type { TextColumn, ValueColumn } from "../../core/table/table";
import { takeRows } from "../../core/table/take-rows";
import { Dictionary } from "../../core/table/text-column";
import { textColumn, type Part } from "./part";

const HOST = String.raw`[a-z](?:[\w.-]|\[\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*\])*`;
const HOSTLIST = new RegExp(`^${HOST}(?:, ?${HOST})*$`, "i");

/** `cn[01-02]` and `cn01,cn02` are lists. `disk[0]` and `rack1,slot2` are names. */
function isList(text: string): boolean {
  if (!/[[,]/.test(text) || !HOSTLIST.test(text)) return false;
  if (text.includes("[")) return /\[\d+[-,]|\],|,\D/.test(text);
  const names = text.split(/, ?/).map(splitNumber);
  return names.every(([stem, number]) => stem === names[0][0] && !Number.isNaN(number));
}

type Listing = Pick<Part, "table" | "roles">;

function columnWithLists({ table, roles }: Listing): TextColumn | undefined {
  const column = textColumn(table, roles.node, "");
  const hasLists = !table.isPartInWords && column.texts.some(isList);
  return hasLists ? column : undefined;
}

/** Enough runs for a reference. */
const RUNS_OF_A_FIXED_LIST = 10;

/**
 * Whether each list is a test of its own, as the pairs of a latency test are, and not whichever nodes
 * a scheduler picked. Such lists share nodes, and either keep coming back or are of one run.
 */
export function areListsFixed(listings: readonly Listing[]): boolean {
  const runs = new Map<string, Set<string>>();
  for (const listing of listings) {
    const column = columnWithLists(listing);
    if (!column) continue;
    const { table, roles } = listing;
    const times = roles.time === undefined ? [] : (table.columns[roles.time] as ValueColumn).values;
    const jobs = textColumn(table, roles.jobid, "");
    for (let row = 0; row < table.length; row++) {
      const text = column.texts[column.codes[row]];
      if (!runs.has(text)) {
        if (!isList(text) || countHostlist(text, table.placeOf(row)) > MOST_NODES_CREDITED)
          continue;
        runs.set(text, new Set());
      }
      runs.get(text)?.add(`${times[row]} ${jobs.texts[jobs.codes[row]]}`);
    }
  }
  const places = [...runs].flatMap(([text, own]) =>
    [...new Set(expandHostlist(text))].map((node, _, all) => ({
      key: `${all.length} ${node}`,
      own,
    })),
  );
  const comeBack = sum(runs.values(), ({ size }) => size) >= RUNS_OF_A_FIXED_LIST * runs.size;
  return [...group(places, ({ key }) => key).values()].some((sharing) => {
    const sets = sharing.map(({ own }) => own);
    const meet = union(sets.flatMap((own) => [...own])).size < sum(sets, ({ size }) => size);
    return sets.length > 1 && (comeBack || meet);
  });
}

/** The codes of a cell's nodes, and of the words for its series. */
interface Spread {
  readonly members: readonly number[];
  readonly span: number;
}

/** A row whose node is a hostlist becomes a row for each node, in a series for that list or its size. */
export function withListsSpread(
  { table, roles }: Listing,
  areFixed: boolean,
  warnings: string[],
): Pick<Part, "table" | "spans"> {
  const column = columnWithLists({ table, roles });
  if (!column) return { table };
  const { codes, texts } = column;
  const [nodes, spans] = [new Dictionary(), new Dictionary()];
  const told = new Set<boolean>();
  const spread = (row: number): Spread => {
    const text = texts[codes[row]];
    const alone = (): Spread => ({ members: [nodes.codeOf(text)], span: spans.codeOf("") });
    if (!isList(text)) return alone();
    const place = table.placeOf(row);
    const isCredited = countHostlist(text, place) <= MOST_NODES_CREDITED;
    const remark = isCredited
      ? `A run on several nodes, such as ${quote(text)}, counts for each of them, in a series for ${areFixed ? "that list" : "runs of that size"}.`
      : `A run on more than ${MOST_NODES_CREDITED} nodes, such as ${quote(text)}, is a measurement of that list, and of no one node.`;
    if (!told.has(isCredited)) warnings.push(atPlace(place, remark));
    told.add(isCredited);
    if (!isCredited) return alone();
    const members = [...new Set(expandHostlist(text))].map((name) => nodes.codeOf(name));
    const words = areFixed ? `on ${text}` : `${members.length} nodes`;
    return { members, span: spans.codeOf(members.length > 1 ? words : "") };
  };

  const known: Spread[] = [];
  let length = 0;
  for (let row = 0; row < table.length; row++)
    length += (known[codes[row]] ??= spread(row)).members.length;
  const [rows, nodeCodes, spanCodes] = [0, 1, 2].map(() => new Uint32Array(length));
  for (let row = 0, at = 0; row < table.length; row++) {
    const { members, span } = known[codes[row]];
    nodeCodes.set(members, at);
    rows.fill(row, at, at + members.length);
    spanCodes.fill(span, at, (at += members.length));
  }
  const longer = takeRows(table, rows);
  const spreadNodes: TextColumn = { kind: "text", codes: nodeCodes, texts: nodes.texts };
  return {
    table: {
      ...longer,
      columns: longer.columns.map((own, at) => (at === roles.node ? spreadNodes : own)),
    },
    spans: { kind: "text", codes: spanCodes, texts: spans.texts },
  };
}
