import { atPlace, quote } from "../../core/error";
import { countHostlist, expandHostlist, MOST_NODES_CREDITED } from "../../core/hostlist";
import { splitNumber } from "../../core/names";
import type { Table, TextColumn } from "../../core/table/table";
import { takeRows } from "../../core/table/take-rows";
import { Dictionary } from "../../core/table/text-column";
import type { Part } from "./part";

const HOST = String.raw`[a-z](?:[\w.-]|\[\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*\])*`;
const HOSTLIST = new RegExp(`^${HOST}(?:, ?${HOST})*$`, "i");

/** `cn[01-02]` and `cn01,cn02` are lists. `disk[0]` and `rack1,slot2` are names. */
function isList(text: string): boolean {
  if (!/[[,]/.test(text) || !HOSTLIST.test(text)) return false;
  if (text.includes("[")) return /\[\d+[-,]|\],|,\D/.test(text);
  const names = text.split(/, ?/).map(splitNumber);
  return names.every(([stem, number]) => stem === names[0][0] && !Number.isNaN(number));
}

/** The codes of a cell's nodes, and of the words for how many they are. */
interface Spread {
  readonly members: readonly number[];
  readonly span: number;
}

/** A row whose node is a hostlist becomes a row for each node, in a series for runs of that size. */
export function withListsSpread(
  table: Table,
  nodeColumn: number | undefined,
  warnings: string[],
): Pick<Part, "table" | "spans"> {
  const column = nodeColumn === undefined ? undefined : table.columns[nodeColumn];
  if (table.isPartInWords || column?.kind !== "text" || !column.texts.some(isList))
    return { table };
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
      ? `A run on several nodes, such as ${quote(text)}, counts for each of them, in a series for runs of that size.`
      : `A run on more than ${MOST_NODES_CREDITED} nodes, such as ${quote(text)}, is a measurement of that list, and of no one node.`;
    if (!told.has(isCredited)) warnings.push(atPlace(place, remark));
    told.add(isCredited);
    if (!isCredited) return alone();
    const members = [...new Set(expandHostlist(text))].map((name) => nodes.codeOf(name));
    return { members, span: spans.codeOf(members.length > 1 ? `${members.length} nodes` : "") };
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
      columns: longer.columns.map((own, at) => (at === nodeColumn ? spreadNodes : own)),
    },
    spans: { kind: "text", codes: spanCodes, texts: spans.texts },
  };
}
