import {
  diagnosticsCsv,
  drawDiagnostics,
  type DiagnosticsPayload,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";

export function mount(payload: DiagnosticsPayload): Widget {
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
