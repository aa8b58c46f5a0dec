import type { TriagePayload } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { TriagePanel } from "./panel";

export function mount(payload: TriagePayload): Widget {
  return new TriagePanel(payload);
}
