import type { History } from "../../../../kernel-lib/src/history/history";
import { fleetCsv, fleetFileName } from "../../../../kernel-lib/src/views/fleet/export";
import { drawFleet, type FleetFigure } from "../../../../kernel-lib/src/views/fleet/figure";
import { buildModel } from "../../../../kernel-lib/src/views/fleet/model";
import type { FleetState } from "../../../../kernel-lib/src/views/fleet/state";
import { element } from "../dom";
import { Stage } from "../stage";
import type { Widget } from "../widget";
import { createControls } from "./controls";
import { Explainer } from "./explainer";
import { listenToKeys, KEY_HELP } from "./keyboard";
import { Overlay } from "./overlay";
import { listenToPointer } from "./pointer";
import type { FleetSession } from "./session";

export type FleetWidget = Widget & Pick<FleetSession, "state" | "update">;

/** The overview heatmap and a node's evolution. The test runs here, so no kernel is needed. */
export function createFleet(
  history: History,
  initial: FleetState,
  onUpdate?: FleetSession["update"],
  { hasControls = true } = {},
): FleetWidget {
  let model = buildModel(history, initial);
  const stage = new Stage<FleetFigure>((surface) => drawFleet(model, surface), {
    onDrawn: (figure) => overlay.follow(figure),
  });
  const overlay = new Overlay(stage.node);
  const explainer = new Explainer(() => model);
  const session: FleetSession = {
    history,
    state: () => model.state,
    figure: () => stage.figure,
    update(change) {
      model = buildModel(history, { ...model.state, ...change });
      controls.refresh();
      explainer.refresh();
      stage.redraw();
      onUpdate?.(change);
    },
  };
  const controls = createControls(session);
  listenToPointer(session, overlay, explainer);
  listenToKeys(session, overlay, explainer);

  const target = initial.hasHeatmap ? "a cell for its evolution and" : "a point for its";
  const pointerHelp = `Click ${target} explanation. Drag to zoom.`;
  const help = element(
    "span",
    { className: "fl-help" },
    pointerHelp,
    element("span", { className: "fl-key-help" }, ` ${KEY_HELP}`),
  );
  const save = stage.saveButtons(
    () => fleetFileName(model),
    () => fleetCsv(model),
  );
  const footer = element("div", { className: "fl-controls" }, help, save);
  const node = element(
    "div",
    { className: "fl-widget fl-fleet" },
    ...(hasControls ? [controls.node] : []),
    overlay.node,
    footer,
    explainer.node,
  );
  return {
    ...session,
    node,
    dispose() {
      stage.dispose();
      explainer.dispose();
    },
  };
}
