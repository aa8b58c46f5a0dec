import { FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { areMostly, isNumeral, isTimeLike, isWrittenTime } from "../../core/table/cell-looks";
import { rawColumns, type RawColumn } from "../../core/table/raw-table";
import type { Table } from "../../core/table/table";
import { USUAL_NAMES } from "./options";
import { likelyNodeColumn, ONE_NODE_OPTION } from "./unnamed-node";

const MOST_NAMED = 20;

/** The option with the column filled in, and quoted for a shell where it must be. */
function naming(role: "node" | "time", { name }: RawColumn): string {
  const pair = `${role}=${name.replace(/\p{C}/gu, "?")}`;
  const word = /^[\w.=/:-]+$/.test(pair) ? pair : `'${pair.replaceAll("'", "'\\''")}'`;
  return theOption(`columns.${role}`, `--column ${word}`);
}

function lacks(role: "node" | "time", { header }: Table): string {
  const names = header.slice(0, MOST_NAMED).map(quote).join(", ");
  const more = header.length > MOST_NAMED ? ", …" : "";
  const usual = USUAL_NAMES[role].join(", ");
  return `There is no ${role} column among ${names}${more}. Its usual names are ${usual}.`;
}

function mayBeNode(column: RawColumn): string {
  const examples = column.texts.filter(Boolean).slice(0, 2).map(quote).join(" and ");
  return `${quote(column.name)} has values such as ${examples}. If it is the node, use ${naming("node", column)}.`;
}

export function noNodeColumn(table: Table, likely: RawColumn | undefined): FleetlensError {
  const remedy = likely
    ? `${mayBeNode(likely)} If all rows are of one node, name it with ${ONE_NODE_OPTION}.`
    : "No column seems to name nodes, so add one.";
  const cause = otherKind(table) ?? `${lacks("node", table)} ${remedy}`;
  return new FleetlensError(cause, { file: table.name });
}

export function noTimeColumn(
  table: Table,
  spare: readonly RawColumn[],
  hasNode: boolean,
): FleetlensError {
  const holding = (test: (text: string) => boolean): RawColumn | undefined =>
    spare.find(({ texts }) => areMostly(texts, test));
  const time = holding(isWrittenTime) ?? holding(isTimeLike);
  const others = spare.filter((column) => column !== time);
  const node = hasNode ? undefined : likelyNodeColumn(others, time);
  const canRank = (hasNode || node) && others.some(({ texts }) => areMostly(texts, isNumeral));
  const remedies = [
    time
      ? `${quote(time.name)} has times such as ${quote(time.texts.find(isTimeLike) ?? "")}, so use ${naming("time", time)}.`
      : "No column seems to hold times, so add one.",
    !time &&
      canRank &&
      "A table with no times can be ranked by `fleetlens peers`, or by peers() once it is read with the option untimed.",
    node && (time ?? canRank) && `There is no node column either. ${mayBeNode(node)}`,
  ];
  const cause = otherKind(table) ?? [lacks("time", table), ...remedies].filter(Boolean).join(" ");
  return new FleetlensError(cause, { file: table.name });
}

/** What a table is that no option can turn into measurements. */
function otherKind(table: Table): string | undefined {
  const { header, length } = table;
  const columns = rawColumns(table);
  const [first, ...rest] = header;
  if (header.filter(isTimeLike).length > Math.max(1, header.length / 2)) {
    return "This looks like a table with a column for each time. Transpose it, so that each time has a row.";
  }
  const isAllNumbers = columns.slice(1).every(({ texts }) => areMostly(texts, isNumeral));
  const isLabelledSquare =
    length === rest.length && rest.every((it) => columns[0].texts.includes(it));
  const isBareSquare =
    length + 1 === header.length && header.every(isNumeral) && !isTimeLike(first);
  if (rest.length > 1 && isAllNumbers && (isLabelledSquare || isBareSquare)) {
    return "This looks like a square matrix, not measurements. A traffic matrix is read by `fleetlens traffic --matrix FILE`, or by readTraffic().";
  }
  if (
    /^(?:src|source|from|sender)$/i.test(first) &&
    /^(?:dst|dest|destination|target|to|receiver)$/i.test(rest[0])
  ) {
    return "This looks like pairs of a source and a destination, not measurements. Traffic is read by `fleetlens traffic --matrix FILE`, and cables by readTopology().";
  }
  const value = header.find((name) => isNumeral(name) || isWrittenTime(name));
  if (value === undefined) return undefined;
  return `This looks like a table with no header, since its first row has ${quote(value)}. Add a first line that names the columns, such as node,time,power.`;
}
