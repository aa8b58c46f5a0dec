import {
  drawNetworkStill,
  sketchMarks,
  spotlight,
  targetDetails,
  type Shades,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import { Tooltip } from "../shared/tooltip";
import type { Rig } from "./camera";
import { createFocusBar } from "./focus-bar";
import { interactWith } from "./interaction";
import { hasWebGl } from "./renderer";
import type { NetworkSession, Picture } from "./session";
import { hideUnplaced, stage, type Staging } from "./staging";
import { Viewport, type DrawReport } from "./viewport";

/** Where a viewer's picture appears. */
export interface Screen {
  readonly node: HTMLElement;
  /** Absent without WebGL. */
  readonly viewport?: Viewport;
  /** Takes up a new picture, to be shown by the next `draw`. */
  load(picture: Picture): void;
  draw(picture: Picture): DrawReport;
  /** Leaves any focus, and frames the whole machine. */
  showAll(): void;
  dispose(): void;
}

export function createScreen(session: NetworkSession, shades: Shades, rig: Rig): Screen {
  return hasWebGl() ? webGlScreen(session, shades, rig) : stillScreen(session);
}

function webGlScreen(session: NetworkSession, shades: Shades, rig: Rig): Screen {
  const { topology, reel } = session;
  const viewport = new Viewport(topology, rig, shades);
  const tooltip = new Tooltip();
  const renewTooltip = interactWith(viewport, tooltip, {
    describe: (target) => targetDetails(topology, reel.current, target),
    select(selected) {
      session.update({ selected });
      session.onClick?.(selected);
    },
    visit: (target) => session.visit(target),
    resetView: () => session.resetView(),
  });
  const focusBar = createFocusBar(session);
  let staging: Staging | undefined;
  return {
    node: element("div", { className: "fl-screen" }, viewport.canvas, focusBar.node, tooltip.node),
    viewport,
    load({ layout, shown, theme, marks }) {
      const state = session.state();
      staging = stage(topology, layout, state, viewport.canvas, staging);
      if (state.focus) spotlight(shades, topology, state.focus, shown, theme);
      if (staging.isCloseUp) hideUnplaced(shades, staging);
      viewport.show(staging, marks?.light !== undefined);
      focusBar.show(staging);
      renewTooltip();
    },
    draw: ({ marks, layout, shown, theme }) =>
      viewport.draw(
        theme,
        session.state().selected,
        marks && ((plane) => sketchMarks(marks, { topology, layout, plane, shown, theme })),
      ),
    showAll() {
      viewport.fitNext();
      session.update({ focus: undefined });
    },
    dispose: () => viewport.dispose(),
  };
}

/** The flat picture that a saved notebook has, for a browser without WebGL. */
function stillScreen(session: NetworkSession): Screen {
  const { topology, reel } = session;
  let marks: Picture["marks"];
  const still = new Stage((surface) =>
    drawNetworkStill(
      topology,
      reel.frames,
      { ...session.state().look, frame: reel.index, marks },
      surface,
    ),
  );
  const note = element(
    "span",
    { className: "fl-muted" },
    "This browser has no WebGL, so the view is flat.",
  );
  return {
    node: element("div", { className: "fl-screen" }, still.node, note),
    load(picture) {
      marks = picture.marks;
      still.redraw();
    },
    draw: () => ({ drawCalls: 0, glMilliseconds: 0 }),
    showAll: () => undefined,
    dispose: () => still.dispose(),
  };
}
