import { chartCsv, drawChart, type ChartPayload } from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";

export function mount(payload: ChartPayload): Widget {
  const stage = new Stage((surface) => drawChart(payload, surface), { tooltips: true });
  const save = stage.saveButtons(
    () => `${payload.synthetic ? "synthetic " : ""}${payload.title || "chart"}`,
    () => chartCsv(payload),
  );
  const controls = element("div", { className: "fl-controls" }, save);
  const node = element("div", { className: "fl-widget fl-chart" }, stage.node, controls);
  return { node, dispose: () => stage.dispose() };
}
