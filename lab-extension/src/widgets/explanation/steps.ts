import { drawPicture, stepsOf, type Trace } from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";

/** The steps, as text that can be copied and read aloud, beside their picture. */
export function createSteps(trace: Trace): Widget {
  const stage = new Stage((surface) => drawPicture(trace, surface));
  const steps = stepsOf(trace).facts.map(([name, text]) =>
    element("li", {}, element("b", {}, name), " ", element("span", {}, text)),
  );
  const node = element("div", { className: "fl-steps" }, element("ol", {}, ...steps), stage.node);
  return { node, dispose: () => stage.dispose() };
}
