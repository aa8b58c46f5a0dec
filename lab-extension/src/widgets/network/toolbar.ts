import { type NetworkLook, type ScaleKind } from "../../../../kernel-lib/src/browser";
import {
  button,
  checkbox,
  element,
  labelled,
  select,
  setChoices,
  type Choice,
} from "../shared/dom";
import { createFindBox } from "./find-box";
import { createRangeMenu } from "./range-menu";
import type { NetworkSession, Panel } from "./session";

const SCALES: Choice<ScaleKind>[] = [
  ["linear", "Linear"],
  ["log", "Log"],
  ["percentile", "2–98%"],
];

/** The counter, its colours, and the camera. */
export function createToolbar(session: NetworkSession): Panel {
  const { look } = session.state();
  const setLook = (change: NetworkLook): void =>
    session.update({ look: { ...session.state().look, ...change } });

  const counters = select([], "", (counter) => {
    session.update({ filters: { ...session.state().filters, bounds: {} } });
    setLook({ counter });
  });
  const range = createRangeMenu(session);
  const colouring = [
    labelled("Counter", counters),
    labelled(
      "Scale",
      select(SCALES, look.scale ?? "linear", (scale) => setLook({ scale })),
    ),
    labelled("Range", range.node),
  ];
  const spatial = [
    checkbox("Flat", look.flat ?? false, (flat) => setLook({ flat })),
    labelled("Find", createFindBox(session)),
    button("Reset view", "Show the whole machine", () => session.resetView()),
  ];
  for (const control of spatial) control.classList.add("fl-needs-webgl");
  const node = element("div", { className: "fl-controls" }, ...colouring, ...spatial);

  let listed = "";
  return {
    node,
    refresh(picture) {
      const { shown } = picture;
      range.refresh(picture);
      const chosen = session.state().look.counter ?? shown.counter?.name;
      const inFrame = session.reel.current?.counters.map(({ name }) => name) ?? [];
      const names = [...new Set([...inFrame, ...(chosen === undefined ? [] : [chosen])])];
      // Refilling a list closes it, which live frames would do all the time.
      if (JSON.stringify(names) === listed) return;
      listed = JSON.stringify(names);
      setChoices(
        counters,
        names.map((name) => [name, name]),
        chosen ?? "",
      );
      for (const control of colouring) control.hidden = names.length === 0;
    },
  };
}
