import { parsePayload } from "../../../kernel-lib/src/views/parse-payload";
import { unpackHistory } from "../../../kernel-lib/src/views/fleet/history-codec";
import { initialState } from "../../../kernel-lib/src/views/fleet/state";
import { createChart } from "./chart";
import { createExplanation } from "./explain/explanation";
import { createFleet } from "./fleet/fleet";
import type { Widget } from "./widget";

/** The widget for a payload from anywhere. A bad payload is a FleetlensError. */
export async function createWidget(input: unknown): Promise<Widget> {
  const payload = parsePayload(input);
  if (payload.kind === "chart") return createChart(payload);
  if (payload.kind === "explanation") return createExplanation(payload);
  if (payload.kind === "overview-summary") {
    const { SummaryWidget } = await import("./summary/summary");
    return new SummaryWidget(payload);
  }
  if (payload.kind === "diagnostics") {
    const { createDiagnostics } = await import("./diagnostics/diagnostics");
    return createDiagnostics(payload);
  }
  if (payload.kind === "network") {
    // three.js loads with the first network.
    const { createPayloadViewer } = await import("./live/payload-viewer");
    return createPayloadViewer(payload);
  }
  if (payload.kind === "lesson") {
    const { createLesson } = await import("./lesson/lesson");
    return createLesson(payload);
  }
  if (payload.kind === "tuning") {
    const { TuningPanel } = await import("./tuning/panel");
    return new TuningPanel(payload);
  }
  if (payload.kind === "triage") {
    const { TriagePanel } = await import("./triage/panel");
    return new TriagePanel(payload);
  }
  const history = unpackHistory(payload.history);
  return createFleet(history, initialState(history, payload));
}
