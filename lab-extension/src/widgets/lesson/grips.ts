import { PADDING, type Grip, type Values } from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";

const ARROWS: Partial<Record<string, readonly ["x" | "y", number]>> = {
  ArrowLeft: ["x", -1],
  ArrowRight: ["x", 1],
  ArrowDown: ["y", -1],
  ArrowUp: ["y", 1],
};
const STEPS_WITH_SHIFT = 10;

/** What is dragged on a figure. The elements outlive each drawing, and so keep pointer and focus. */
export class Grips {
  readonly node = element("div", { className: "fl-grips" });
  private grips: readonly Grip[] = [];
  private readonly buttons: HTMLElement[] = [];

  constructor(
    private readonly set: (changes: Values) => void,
    private readonly nudge: (control: string, steps: number) => void,
  ) {}

  place(grips: readonly Grip[]): void {
    this.grips = grips;
    for (const spare of this.buttons.splice(grips.length)) spare.remove();
    grips.forEach(({ handle, x, y }, index) => {
      const node = (this.buttons[index] ??= this.node.appendChild(this.create(index)));
      node.title = `${handle.label}: drag, or use the arrow keys`;
      node.style.left = `${PADDING + x}px`;
      node.style.top = `${PADDING + y}px`;
      node.style.cursor = handle.x && handle.y ? "move" : handle.x ? "ew-resize" : "ns-resize";
    });
  }

  private create(index: number): HTMLElement {
    const node = element("button", { type: "button", className: "fl-handle" });
    node.onpointerdown = ({ pointerId }) => node.setPointerCapture(pointerId);
    node.onpointermove = (event) => {
      if (node.hasPointerCapture(event.pointerId)) this.drag(this.grips[index], event);
    };
    node.onkeydown = (event) => this.press(this.grips[index], event);
    return node;
  }

  private drag({ handle, frame }: Grip, { clientX, clientY }: PointerEvent): void {
    const { left, top } = this.node.getBoundingClientRect();
    const point = frame.fromPixels(
      clientX - left - PADDING - frame.box.left,
      clientY - top - PADDING - frame.box.top,
    );
    const [x, y] = handle.valuesAt?.(point) ?? point;
    this.set({ ...(handle.x && { [handle.x]: x }), ...(handle.y && { [handle.y]: y }) });
  }

  private press({ handle }: Grip, event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const control = arrow && handle[arrow[0]];
    if (!arrow || !control) return;
    event.preventDefault();
    this.nudge(control, arrow[1] * (event.shiftKey ? STEPS_WITH_SHIFT : 1));
  }
}
