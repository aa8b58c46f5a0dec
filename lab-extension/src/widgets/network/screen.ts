import {
  drawNetworkStill,
  geometryOf,
  targetDetails,
  type Shades,
  type Target,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import { Tooltip } from "../shared/tooltip";
import type { Rig } from "./camera";
import { interactWith } from "./interaction";
import { middleOf } from "./projection";
import { hasWebGl } from "./renderer";
import type { NetworkSession, Picture } from "./session";
import { Viewport, type DrawReport } from "./viewport";

/** Where a viewer's picture appears. */
export interface Screen {
  readonly node: HTMLElement;
  /** Absent without WebGL. */
  readonly viewport?: Viewport;
  /** Takes up a new picture, to be shown by the next `draw`. */
  load(picture: Picture): void;
  draw(picture: Picture): DrawReport;
  flyTo(target: Target): void;
  dispose(): void;
}

export function createScreen(session: NetworkSession, shades: Shades, rig: Rig): Screen {
  return hasWebGl() ? webGlScreen(session, shades, rig) : stillScreen(session);
}

function webGlScreen(session: NetworkSession, shades: Shades, rig: Rig): Screen {
  const { topology, reel } = session;
  const viewport = new Viewport(rig, shades);
  const tooltip = new Tooltip();
  const renewTooltip = interactWith(viewport, tooltip, {
    describe: (target) => targetDetails(topology, reel.current, target),
    select: (selected) => session.update({ selected }),
    visit: (target) => session.visit(target),
    resetView: () => session.resetView(),
  });
  let placed = "";
  return {
    node: element("div", { className: "fl-screen" }, viewport.canvas, tooltip.node),
    viewport,
    load({ layout }) {
      const { filters, look } = session.state();
      const placing = filters.spread > 0 ? `${filters.slicing} ${filters.spread}` : "";
      const keepAngle = layout === viewport.geometry?.layout;
      if (keepAngle && placing === placed) viewport.repaint();
      else {
        placed = placing;
        viewport.setGeometry(geometryOf(topology, layout, filters), look.flat ?? false);
        viewport.fit({ keepAngle });
      }
      renewTooltip();
    },
    draw: ({ theme }) => viewport.draw(theme, session.state().selected),
    flyTo(target) {
      if (viewport.geometry) rig.flyTo(middleOf(viewport.geometry, target));
    },
    dispose: () => viewport.dispose(),
  };
}

/** The flat picture that a saved notebook has, for a browser without WebGL. */
function stillScreen(session: NetworkSession): Screen {
  const { topology, reel } = session;
  const stage = new Stage((surface) =>
    drawNetworkStill(
      topology,
      reel.frames,
      { ...session.state().look, frame: reel.index },
      surface,
    ),
  );
  const note = element(
    "span",
    { className: "fl-muted" },
    "This browser has no WebGL, so the view is flat.",
  );
  return {
    node: element("div", { className: "fl-screen" }, stage.node, note),
    load: () => stage.redraw(),
    draw: () => ({ drawCalls: 0, glMilliseconds: 0 }),
    flyTo: () => undefined,
    dispose: () => stage.dispose(),
  };
}
