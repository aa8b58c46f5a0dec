import { openTable, type TablePayload } from "../../../../kernel-lib/src/browser";
import { element, syntheticLabel } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { TablePart } from "./table-part";

export function mount(payload: TablePayload): Widget {
  const { title, synthetic } = payload;
  const part = new TablePart({ name: title || "table" });
  part.show(openTable(payload));
  const node = element(
    "div",
    { className: "fl-widget fl-table-view" },
    ...syntheticLabel(synthetic),
    element("div", { className: "fl-heading", hidden: !title }, title),
    part.node,
  );
  return { node, dispose: () => node.remove() };
}
