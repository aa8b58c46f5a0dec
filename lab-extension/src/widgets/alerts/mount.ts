import type { AlertBoardPayload } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { AlertPanel } from "./panel";

export function mount(payload: AlertBoardPayload): Widget {
  return new AlertPanel(payload);
}
