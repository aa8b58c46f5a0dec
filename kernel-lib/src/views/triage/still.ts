import { countOf } from "../../core/format";
import { describeIncident } from "../../fleet/incidents/describe";
import type { Drawing, Surface } from "../shared/drawing";
import { drawFleet } from "../shared/fleet/figure";
import { buildModel } from "../shared/fleet/model";
import { initialState } from "../shared/fleet/state";
import { boardOf } from "./board";
import type { TriagePayload } from "./kind";

const INCIDENTS_NAMED = 10;

/** The overview, described with the open incidents first. */
export function drawTriageStill(payload: TriagePayload, surface: Surface): Drawing {
  const { history, open, explained, dismissed, notes } = boardOf(payload);
  const state = initialState(history, { ...payload, kind: "overview" });
  const figure = drawFleet(buildModel(history, state), surface);
  const lines = [
    `${countOf(open.length, "open incident")}, ${explained.length} explained, ${dismissed.length} dismissed`,
    ...open.slice(0, INCIDENTS_NAMED).map((one) => `${one.cluster}, ${describeIncident(one)}`),
    ...notes.map((note) => `Left out of ${note}`),
    figure.description,
  ];
  return { ...figure, description: lines.join("\n") };
}
