import { SYNTHETIC_LABEL } from "../../../../kernel-lib/src/browser";

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">
>;

/** Makes an element. Strings become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A button that acts. A double click on it, or a held Enter, counts once. */
export function button(label: string, title: string, onclick: () => void): HTMLButtonElement {
  return actingOnce(stepButton(label, title, onclick));
}

/** A button that is meant to be pressed again at once, such as "Next page". Every press counts. */
export function stepButton(label: string, title: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", title, onclick }, label);
}

/**
 * Makes any button, such as one that submits a form, deaf to repeats. The browser counts clicks by
 * place and time, so this also holds for a button that the first click put there.
 */
export function actingOnce(node: HTMLButtonElement): HTMLButtonElement {
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  node.addEventListener("click", (event) => event.detail > 1 && drop(event), { capture: true });
  node.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event));
  return node;
}

export type Choice<Value extends string = string> = readonly [value: Value, label: string];

export function select<Value extends string>(
  choices: readonly Choice<Value>[],
  value: Value,
  onChange: (value: Value) => void,
): HTMLSelectElement {
  const node = element("select");
  setChoices(node, choices, value);
  node.onchange = () => onChange(node.value as Value);
  return node;
}

export function setChoices(
  node: HTMLSelectElement,
  choices: readonly Choice[],
  value: string,
): void {
  node.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  node.value = value;
}

export function labelled(text: string, control: HTMLElement): HTMLLabelElement {
  control.ariaLabel = text;
  return element("label", {}, text, control);
}

export function checkbox(
  text: string,
  checked: boolean,
  onChange: (checked: boolean) => void,
): HTMLLabelElement {
  const box = element("input", { type: "checkbox", checked });
  box.onchange = () => onChange(box.checked);
  return element("label", {}, box, text);
}

export function errorBox(message: string): HTMLElement {
  return element("div", { className: "fl-error", role: "alert" }, message);
}

/** No element for no warning; a folded list for several. */
export function warningBox(warnings: readonly string[]): HTMLElement[] {
  const className = "fl-warning";
  if (warnings.length < 2) return warnings.map((text) => element("div", { className }, text));
  const summary = element("summary", {}, `${warnings.length} warnings`);
  return [element("details", { className }, summary, warnings.join("\n"))];
}

export function placeAt(
  node: HTMLElement,
  box: { left: number; top: number; width: number; height: number } | undefined,
): void {
  node.hidden = !box;
  if (!box) return;
  for (const side of ["left", "top", "width", "height"] as const) {
    node.style[side] = `${box[side]}px`;
  }
}

export function slider(
  { min, max, step = 1 }: { min: number; max: number; step?: number },
  onInput: (value: number) => void,
): HTMLInputElement {
  const input = element("input", { type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
  input.oninput = () => onInput(input.valueAsNumber);
  return input;
}

export function swatch(colour: string): HTMLElement {
  const node = element("span", { className: "fl-swatch" });
  node.style.background = colour;
  return node;
}

/** No element for real data. */
export function syntheticLabel(isSynthetic: boolean): HTMLElement[] {
  return isSynthetic ? [element("div", { className: "fl-synthetic-label" }, SYNTHETIC_LABEL)] : [];
}
