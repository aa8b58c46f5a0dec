import type { Trace } from "../../../../kernel-lib/src/detect/trace";
import { openExplanation } from "../../../../kernel-lib/src/views/explain/explain";
import { drawPicture } from "../../../../kernel-lib/src/views/explain/picture";
import { stepsOf } from "../../../../kernel-lib/src/views/explain/steps";
import type { ExplanationPayload } from "../../../../kernel-lib/src/views/payload";
import { element } from "../dom";
import { Stage } from "../stage";
import type { Widget } from "../widget";

/** The steps, as text that can be copied and read aloud, beside their picture. */
export function createSteps(trace: Trace): Widget {
  const stage = new Stage((surface) => drawPicture(trace, surface));
  const steps = stepsOf(trace).facts.map(([name, text]) =>
    element("li", {}, element("b", {}, name), " ", element("span", {}, text)),
  );
  const node = element("div", { className: "fl-steps" }, element("ol", {}, ...steps), stage.node);
  return { node, dispose: () => stage.dispose() };
}

export function createExplanation(payload: ExplanationPayload): Widget {
  const trace = openExplanation(payload);
  const steps = createSteps(trace);
  const title = element("div", { className: "fl-explanation-title" }, stepsOf(trace).title);
  const node = element("div", { className: "fl-widget fl-explanation" }, title, steps.node);
  return { node, dispose: () => steps.dispose() };
}
