import { joinKey } from "../support/names";
import type { TextColumn } from "../table/table";
import { Dictionary } from "../table/text-column";
import type { Part } from "./row-keys";

/** Joins the further columns of the series key into the CPU's, which names a part of a node. */
export function withKeyInCpu(part: Part): Part {
  const { table, roles, keyColumns } = part;
  if (keyColumns.length === 0) return part;
  const sources = [...(roles.cpu === undefined ? [] : [roles.cpu]), ...keyColumns].map(
    (column) => table.columns[column] as TextColumn,
  );
  const columns = [...table.columns, sources.length === 1 ? sources[0] : joined(sources)];
  return { ...part, table: { ...table, columns }, roles: { ...roles, cpu: columns.length - 1 } };
}

function joined(columns: readonly TextColumn[]): TextColumn {
  const keys = new Dictionary();
  const quoted = columns.map(({ texts }) => texts.map((text) => joinKey([text])));
  const codes = columns[0].codes.map((_, row) =>
    keys.codeOf(columns.map((column, index) => quoted[index][column.codes[row]]).join(", ")),
  );
  return { kind: "text", codes, texts: keys.texts };
}
