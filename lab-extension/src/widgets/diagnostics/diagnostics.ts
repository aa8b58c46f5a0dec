import {
  diagnosticsCsv,
  drawDiagnostics,
} from "../../../../kernel-lib/src/views/diagnostics/figure";
import type { DiagnosticsPayload } from "../../../../kernel-lib/src/views/payload";
import { element } from "../dom";
import { Stage } from "../stage";
import type { Widget } from "../widget";

export function createDiagnostics(payload: DiagnosticsPayload): Widget {
  const stage = new Stage((surface) => drawDiagnostics(payload, surface));
  const name = `${payload.synthetic ? "synthetic " : ""}${payload.title} diagnostics`;
  const save = stage.saveButtons(
    () => name,
    () => diagnosticsCsv(payload),
  );
  const footer = element("div", { className: "fl-controls" }, save);
  return {
    node: element("div", { className: "fl-widget fl-diagnostics" }, stage.node, footer),
    dispose: () => stage.dispose(),
  };
}
