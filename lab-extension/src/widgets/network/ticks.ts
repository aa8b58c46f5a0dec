import { element } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

/** The marks on the player's timeline. Each stands at the first frame that follows its moment. */
export function createTicks(session: NetworkSession, jump: (index: number) => void): Panel {
  const node = element("span", { className: "fl-ticks" });
  const buttons: HTMLButtonElement[] = [];
  return {
    node,
    refresh() {
      const { frames } = session.reel;
      const last = frames.length - 1;
      const oldest = frames[0]?.time ?? Infinity;
      const marks = (session.state().marks ?? []).filter(({ time }) => time >= oldest);
      // Buttons are kept, so that a click that spans two frames still lands.
      for (const spare of buttons.splice(marks.length)) spare.remove();
      marks.forEach(({ time, label }, place) => {
        const next = frames.findIndex((frame) => (frame.time ?? -Infinity) >= time);
        const index = next < 0 ? last : next;
        const tick = (buttons[place] ??= node.appendChild(element("button", { type: "button" })));
        tick.title = tick.ariaLabel = label;
        tick.onclick = () => jump(index);
        tick.style.left = `${last > 0 ? (100 * index) / last : 100}%`;
      });
    },
  };
}
