import { unpackHistory } from "../../../kernel-lib/src/views/fleet/history-codec";
import { initialState } from "../../../kernel-lib/src/views/fleet/state";
import { parsePayload } from "../../../kernel-lib/src/views/parse-payload";
import { createChart } from "./chart";
import { createFleet } from "./fleet/fleet";
import type { Widget } from "./widget";

/** The widget for a payload from anywhere. A bad payload is a FleetlensError. */
export function createWidget(input: unknown): Widget {
  const payload = parsePayload(input);
  if (payload.kind === "chart") return createChart(payload);
  const history = unpackHistory(payload.history);
  return createFleet(history, initialState(history, payload));
}
