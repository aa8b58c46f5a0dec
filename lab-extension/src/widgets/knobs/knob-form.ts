import type { Knob, Knobs, KnobValue, KnobValues } from "../../../../kernel-lib/src/browser";
import { actingOnce, element, labelled, select } from "../shared/dom";

export interface KnobForm {
  readonly node: HTMLElement;
  /** Puts every control at these values, over whatever was typed. */
  reset(values: KnobValues): void;
  setEnabled(isEnabled: boolean): void;
}

interface Control {
  readonly node: HTMLElement;
  readonly read: () => KnobValue;
  readonly write: (value: KnobValue) => void;
}

/** Nothing is sent before Apply, since each change may restart a job. */
export function createKnobForm(knobs: Knobs, onApply: (values: KnobValues) => void): KnobForm {
  const controls = Object.entries(knobs).map(([name, knob]) => ({ name, ...controlOf(knob) }));
  const title = "Call the notebook's apply function with these values";
  const apply = actingOnce(element("button", { type: "submit", title }, "Apply"));
  const fields = element(
    "fieldset",
    {},
    ...controls.map(({ name, node }) => labelled(name, node)),
    apply,
  );
  const node = element("form", { className: "fl-controls fl-knob-form" }, fields);
  // Enter in a field submits too, and would again and again while it is held.
  node.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  node.onsubmit = (event) => {
    event.preventDefault();
    onApply(Object.fromEntries(controls.map(({ name, read }) => [name, read()])));
  };
  let focused: HTMLElement | undefined;
  return {
    node,
    reset(values) {
      for (const { name, write } of controls) write(values[name]);
    },
    setEnabled(isEnabled) {
      if (fields.disabled !== isEnabled) return;
      // A disabled control loses the focus, which a keyboard's user then wants back.
      const { activeElement, body } = document;
      if (!isEnabled) focused = node.querySelector<HTMLElement>(":focus") ?? undefined;
      fields.disabled = !isEnabled;
      if (isEnabled && activeElement === body) focused?.focus({ preventScroll: true });
    },
  };
}

function controlOf(knob: Knob): Control {
  if ("choices" in knob) {
    const { choices } = knob;
    const node = select(
      choices.map((choice) => [String(choice), String(choice)]),
      "",
      () => undefined,
    );
    return {
      node,
      read: () => choices[node.selectedIndex],
      write: (value) => (node.value = String(value)),
    };
  }
  if ("min" in knob) {
    const [min, max, step] = [knob.min, knob.max, knob.step ?? "any"].map(String);
    const title = `From ${min} to ${max}`;
    const node = element("input", { type: "number", required: true, min, max, step, title });
    return { node, read: () => node.valueAsNumber, write: (value) => (node.value = String(value)) };
  }
  const node = element("input", { type: "checkbox" });
  return { node, read: () => node.checked, write: (value) => (node.checked = value === true) };
}
