import { describeIncident } from "../../incidents/describe";
import { countOf } from "../../support/format";
import type { Drawing, Surface } from "../drawing";
import { drawFleet } from "../fleet/figure";
import { buildModel } from "../fleet/model";
import { initialState } from "../fleet/state";
import type { TriagePayload } from "../payload";
import { boardOf } from "./board";

const INCIDENTS_NAMED = 10;

/** The overview, described with the open incidents first. */
export function drawTriageStill(payload: TriagePayload, surface: Surface): Drawing {
  const { history, open, explained, dismissed } = boardOf(payload);
  const state = initialState(history, { ...payload, kind: "overview" });
  const figure = drawFleet(buildModel(history, state), surface);
  const lines = [
    `${countOf(open.length, "open incident")}, ${explained.length} explained, ${dismissed.length} dismissed`,
    ...open.slice(0, INCIDENTS_NAMED).map((one) => `${one.cluster}, ${describeIncident(one)}`),
    figure.description,
  ];
  return { ...figure, description: lines.join("\n") };
}
