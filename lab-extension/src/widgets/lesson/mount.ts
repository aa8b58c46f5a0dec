import {
  drawLesson,
  findLesson,
  formatNumber,
  initialValues,
  snap,
  type LessonPayload,
  type Values,
} from "../../../../kernel-lib/src/browser";
import { button, element, slider } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";
import { Grips } from "./grips";

export function mount({ name }: LessonPayload): Widget {
  const lesson = findLesson(name);
  let values = initialValues(lesson);

  const sliders = Object.entries(lesson.controls).map(([name, control]) => {
    const input = slider(control, (value) => set({ [name]: value }));
    input.ariaLabel = control.label;
    const shown = element("span", { ariaHidden: "true" });
    const update = (): void => {
      input.valueAsNumber = values[name];
      shown.textContent = input.ariaValueText = (control.format ?? formatNumber)(values[name]);
    };
    update();
    return { update, node: element("label", {}, control.label, input, shown) };
  });

  function set(changes: Values): void {
    for (const [name, value] of Object.entries(changes)) {
      values = { ...values, [name]: snap(lesson.controls[name], value) };
    }
    for (const { update } of sliders) update();
    stage.redraw();
  }

  const grips = new Grips(set, (name, steps) => {
    set({ [name]: values[name] + steps * lesson.controls[name].step });
  });
  const spoken = element("div", { className: "fl-spoken", role: "status" });
  const stage = new Stage((surface) => drawLesson(lesson, values, surface), {
    onDrawn(figure) {
      grips.place(figure.grips);
      spoken.textContent = figure.readout;
    },
  });

  const reset = button("Reset", "Put every slider back", () => set(initialValues(lesson)));
  const node = element(
    "div",
    { className: "fl-widget fl-lesson" },
    element("div", { className: "fl-lesson-figure" }, stage.node, grips.node, spoken),
    element("div", { className: "fl-controls" }, ...sliders.map(({ node }) => node), reset),
  );
  return { node, dispose: () => stage.dispose() };
}
