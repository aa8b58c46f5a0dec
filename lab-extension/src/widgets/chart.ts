import { chartCsv } from "../../../kernel-lib/src/views/chart/csv";
import { drawChart } from "../../../kernel-lib/src/views/chart/spec";
import type { ChartPayload } from "../../../kernel-lib/src/views/payload";
import { element } from "./dom";
import { Stage } from "./stage";
import type { Widget } from "./widget";

export function createChart(payload: ChartPayload): Widget {
  const stage = new Stage((surface) => drawChart(payload, surface), { tooltips: true });
  const save = stage.saveButtons(
    () => `${payload.synthetic ? "synthetic " : ""}${payload.title || "chart"}`,
    () => chartCsv(payload),
  );
  const controls = element("div", { className: "fl-controls" }, save);
  const node = element("div", { className: "fl-widget fl-chart" }, stage.node, controls);
  return { node, dispose: () => stage.dispose() };
}
