import { openTable, type TablePayload } from "../../../../kernel-lib/src/browser";
import { element, syntheticLabel } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { KernelRows } from "./kernel-rows";
import { TablePart } from "./table-part";

export function mount(payload: TablePayload): Widget {
  const { title, synthetic } = payload;
  const part = new TablePart({ name: title || "table" });
  const table = openTable(payload);
  part.show(table);
  const node = element(
    "div",
    { className: "fl-widget fl-table-view" },
    ...syntheticLabel(synthetic),
    element("div", { className: "fl-heading", hidden: !title }, title),
    part.node,
  );
  return {
    node,
    connect(connection) {
      if (!connection || connection.closeReason !== undefined) return part.loseKernel();
      connection.onClose(() => part.loseKernel());
      part.useKernel(new KernelRows(connection, table));
    },
    dispose: () => node.remove(),
  };
}
