import type { TuningPayload } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { TuningPanel } from "./panel";

export function mount(payload: TuningPayload): Widget {
  return new TuningPanel(payload);
}
