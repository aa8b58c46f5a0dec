import {
  openExplanation,
  stepsOf,
  type ExplanationPayload,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { createSteps } from "./steps";

export function mount(payload: ExplanationPayload): Widget {
  const trace = openExplanation(payload);
  const steps = createSteps(trace);
  const title = element("div", { className: "fl-explanation-title" }, stepsOf(trace).title);
  const node = element("div", { className: "fl-widget fl-explanation" }, title, steps.node);
  return { node, dispose: () => steps.dispose() };
}
