import {
  buildModel,
  drawFleet,
  fleetCsv,
  fleetFileName,
  type Box,
  type Cursor,
  type FleetFigure,
  type FleetState,
  type History,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";
import { createControls } from "./controls";
import { Explainer } from "./explainer";
import { KEY_HELP, listenToKeys } from "./keyboard";
import { Overlay } from "./overlay";
import { listenToPointer } from "./pointer";
import type { FleetSession } from "./session";

export interface FleetWidget extends Widget, Pick<FleetSession, "state" | "update"> {
  /** Runs the test again with other logs. The controls stay as they are. */
  setLogs(logs: Pick<History, "changes" | "outliers">): void;
}

interface FleetOptions {
  readonly hasControls?: boolean;
  readonly onChoose?: (cursor: Cursor | undefined) => void;
  /** What to outline in each new figure. */
  readonly highlight?: (figure: FleetFigure) => readonly Box[];
}

/** The overview heatmap and a node's evolution. The test runs here, so no kernel is needed. */
export function createFleet(
  history: History,
  initial: FleetState,
  onUpdate?: FleetSession["update"],
  { hasControls = true, onChoose, highlight }: FleetOptions = {},
): FleetWidget {
  let model = buildModel(history, initial);
  const stage = new Stage<FleetFigure>((surface) => drawFleet(model, surface), {
    onDrawn: (figure) => {
      overlay.follow(figure);
      if (highlight) overlay.highlight(highlight(figure));
    },
  });
  const overlay = new Overlay(stage.node);
  const explainer = new Explainer(() => model, onChoose);
  const session: FleetSession = {
    history,
    state: () => model.state,
    figure: () => stage.figure,
    update(change) {
      model = buildModel(model.history, { ...model.state, ...change });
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
    setLogs({ changes, outliers }) {
      model = { ...model, history: { ...history, changes, outliers } };
      session.update({});
    },
    dispose() {
      stage.dispose();
      explainer.dispose();
    },
  };
}
