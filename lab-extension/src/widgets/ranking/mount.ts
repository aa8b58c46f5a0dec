import {
  addPanel,
  Column,
  openPanels,
  openTable,
  sortedRows,
  tableCsv,
  type Drawing,
  type RankingPayload,
  type Surface,
} from "../../../../kernel-lib/src/browser";
import { element, labelled, select, syntheticLabel, warningBox } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";
import { TablePart } from "../table/table-part";

export function mount(payload: RankingPayload): Widget {
  const { headline, findings, notes, synthetic } = payload;
  const [panels, table] = [openPanels(payload.panels), openTable(payload.table)];
  let chosen = panels.at(0);
  const draw = (surface: Surface): Drawing => {
    const figure = new Column(surface);
    // A saved figure has no other label.
    if (chosen)
      addPanel(figure, { ...chosen, title: chosen.title + (synthetic ? " (synthetic)" : "") });
    return { ...figure.finish(), description: `${chosen?.title ?? ""}: ${headline}` };
  };
  const stage = new Stage(draw, { tooltips: true });
  const choices = panels.map(({ title }, index) => [String(index), title] as const);
  const chooser = select(choices, "0", (index) => {
    chosen = panels[Number(index)];
    stage.redraw();
  });
  const save = stage.saveButtons(
    () => `${synthetic ? "synthetic " : ""}${chosen?.title ?? "ranking"}`,
    () => tableCsv(table, sortedRows(table)),
  );
  const controls = element(
    "div",
    { className: "fl-controls" },
    ...(panels.length > 1 ? [labelled("Figure", chooser)] : []),
    save,
  );
  const rows = new TablePart({ name: "ranking", pageSize: 8 });
  rows.show(table);
  const node = element(
    "div",
    { className: "fl-widget fl-ranking" },
    ...syntheticLabel(synthetic),
    element("div", { className: "fl-heading" }, headline),
    element(
      "ul",
      { hidden: findings.length === 0 },
      ...findings.map((text) => element("li", {}, text)),
    ),
    ...warningBox(notes),
    controls,
    stage.node,
    rows.node,
  );
  return { node, dispose: () => stage.dispose() };
}
