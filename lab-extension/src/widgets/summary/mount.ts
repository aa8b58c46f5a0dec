import type { SummaryPayload } from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { SummaryWidget } from "./summary";

export function mount(payload: SummaryPayload): Widget {
  return new SummaryWidget(payload);
}
