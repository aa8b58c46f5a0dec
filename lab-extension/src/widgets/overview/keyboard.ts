import {
  moveCursor,
  zoomWithin,
  type FleetFigure,
  type FleetState,
  type Move,
} from "../../../../kernel-lib/src/browser";
import type { Explainer } from "./explainer";
import type { Overlay } from "./overlay";
import type { FleetSession } from "./session";

export const KEY_HELP =
  "Arrows move, N/P jump to anomalies, Enter opens, E explains, +/−/0 zoom, Esc closes.";

export const MOVES: Partial<Record<string, Move>> = {
  ArrowLeft: { along: "time", steps: -1 },
  ArrowRight: { along: "time", steps: 1 },
  Home: { along: "time", steps: -Infinity },
  End: { along: "time", steps: Infinity },
  ArrowUp: { along: "tracks", steps: -1 },
  ArrowDown: { along: "tracks", steps: 1 },
  PageUp: { along: "tracks", steps: -10 },
  PageDown: { along: "tracks", steps: 10 },
  n: { along: "alarms", steps: 1 },
  p: { along: "alarms", steps: -1 },
};

export function listenToKeys(session: FleetSession, overlay: Overlay, explainer: Explainer): void {
  overlay.node.onblur = () => overlay.hideCursor();
  overlay.node.onkeydown = (event) => {
    const figure = session.figure();
    if (!figure || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const move = MOVES[key];
    const change = changeFor(key, figure, overlay);
    if (change?.selected !== undefined) explainer.choose(overlay.cursor);
    if (key === "Escape") explainer.choose(undefined);
    if (move) overlay.showCursor(figure, moveCursor(figure, overlay.cursor, move));
    else if (change) session.update(change);
    else return;
    if (key === "e") explainer.unfold();
    event.preventDefault();
    event.stopPropagation();
  };
}

function changeFor(
  key: string,
  { model }: FleetFigure,
  { cursor }: Overlay,
): Partial<FleetState> | undefined {
  const [from, to] = model.period;
  const centre = cursor?.time ?? (from + to) / 2;
  const zoomBy = (factor: number): Partial<FleetState> => ({
    zoom: zoomWithin(model.extent, [
      centre - (centre - from) * factor,
      centre + (to - centre) * factor,
    ]),
  });
  switch (key) {
    case "Enter":
    case " ":
    case "e":
      return cursor && { selected: cursor.track.series.node };
    case "Escape":
      return model.state.hasHeatmap ? { selected: undefined } : undefined;
    case "+":
    case "=":
      return zoomBy(0.5);
    case "-":
      return zoomBy(2);
    case "0":
      return { zoom: undefined };
    default:
      return undefined;
  }
}
