import { initialState, unpackHistory, type FleetPayload } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { createFleet } from "./fleet";

export function mount(payload: FleetPayload): Widget {
  const history = unpackHistory(payload.history);
  return createFleet(history, initialState(history, payload));
}
