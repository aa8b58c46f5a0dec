import { drawChart } from "./chart/spec";
import { drawDiagnostics } from "./diagnostics/figure";
import type { Drawing, Surface } from "./drawing";
import { openExplanation } from "./explain/explain";
import { drawExplanation } from "./explain/picture";
import { drawFleet } from "./fleet/figure";
import { unpackHistory } from "./fleet/history-codec";
import { buildModel } from "./fleet/model";
import { initialState } from "./fleet/state";
import { findLesson } from "./lesson/course";
import { drawLesson } from "./lesson/figure";
import { initialValues } from "./lesson/lesson";
import { openNetworkPayload } from "./network/payload";
import { drawNetworkStill } from "./network/still";
import type { Payload } from "./payload";
import { drawSummary } from "./summary/figure";
import { openSummary } from "./summary/grid-codec";
import { drawTriageStill } from "./triage/still";
import { drawTuningStill } from "./tuning/still";

/** A payload as it first appears. */
export function drawStill(payload: Payload, surface: Surface): Drawing {
  if (payload.kind === "chart") return drawChart(payload, surface);
  if (payload.kind === "explanation") return drawExplanation(openExplanation(payload), surface);
  if (payload.kind === "diagnostics") return drawDiagnostics(payload, surface);
  if (payload.kind === "overview-summary") return drawSummary(openSummary(payload), surface);
  if (payload.kind === "triage") return drawTriageStill(payload, surface);
  if (payload.kind === "tuning") return drawTuningStill(payload, surface);
  if (payload.kind === "lesson") {
    const lesson = findLesson(payload.name);
    return drawLesson(lesson, initialValues(lesson), surface);
  }
  if (payload.kind === "network") {
    const { topology, frames } = openNetworkPayload(payload);
    return drawNetworkStill(topology, frames, { ...payload.look, title: payload.title }, surface);
  }
  const history = unpackHistory(payload.history);
  return drawFleet(buildModel(history, initialState(history, payload)), surface);
}
