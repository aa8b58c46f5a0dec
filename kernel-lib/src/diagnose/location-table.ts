import { FleetlensError, quote } from "../core/error";
import { expandHostlist } from "../core/hostlist";
import { withListsAsText } from "../core/table/read-objects";
import { Roles } from "../core/table/roles";
import type { ColumnKind, Layout, Table } from "../core/table/table";
import { USUAL_NAMES } from "../fleet/history/options";
import { textColumn } from "../fleet/history/part";

/** Each lies inside the next, so "chassis 1" may be in every rack. */
export const NESTED: readonly string[] = [
  "blade",
  "chassis",
  "enclosure",
  "rack",
  "cabinet",
  "row",
  "room",
];
export const PARTS: readonly string[] = [...NESTED, "switch", "pdu", "group", "pod"];

/** A `node`, and any of `cluster`, `chassis`, `rack` and the like. */
export type LocationRow = Readonly<Record<string, string | undefined>> & { readonly node: string };

const roles = new Roles<string>({
  names: {
    node: [...USUAL_NAMES.node, "nodes", "hosts", "nodelist"],
    cluster: USUAL_NAMES.cluster,
    ...Object.fromEntries(PARTS.map((part) => [part, [part, `${part}_id`, `${part}_name`]])),
  },
  remedy: (role) => `Rename the columns so that just one is ${quote(role)}.`,
});

export const locationLayout: Layout = {
  recognises: (name) => roles.recognises(name),
  cannotSkip: true,
  adapt: (row) => withListsAsText(row, (nodes) => nodes.join(",")),
  plan(header, place) {
    const node = roles.require("node", header, place);
    const parts = PARTS.flatMap((part) => roles.find(part, header, place) ?? []);
    if (parts.length === 0) {
      throw new FleetlensError(
        `No column says where a node is. Name one of them ${PARTS.join(", ")}.`,
        place,
      );
    }
    const texts = [...parts, roles.find("cluster", header, place)];
    return header.map((_, column): ColumnKind => {
      if (column === node) return "name";
      return texts.includes(column) ? "text" : "skip";
    });
  },
};

/** A row for each node. A cell may list several, as `dahu-[13-16]` does. */
export function locationRows(table: Table): LocationRow[] {
  const columns = ["node", "cluster", ...PARTS].map(
    (role) => [role, textColumn(table, roles.find(role, table.header, {}), "")] as const,
  );
  return Array.from({ length: table.length }, (_, row) => {
    const cells = columns.map(([role, { texts, codes }]): [string, string] => [
      role,
      PARTS.includes(role) ? partName(texts[codes[row]]) : texts[codes[row]],
    ]);
    const filled = Object.fromEntries(cells.filter(([, text]) => text !== ""));
    return expandHostlist(filled.node, table.placeOf(row)).map((node) => ({ ...filled, node }));
  }).flat();
}

/** Without full-width digits, or the `.0` that pandas adds to whole numbers. */
function partName(text: string): string {
  return text.normalize("NFKC").replace(/^(\d+)\.0$/, "$1");
}
