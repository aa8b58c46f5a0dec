import { countOf } from "../../core/format";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { addTable } from "../table/still";
import type { AlertBoardPayload } from "./kind";
import { savedBoard, savedPlots } from "./open-board";
import { addPlot } from "./plot";
import { addTimeline, latestFirst, TIMELINE_ROWS } from "./timeline";
import { describeUnlisted, factsOf, openOn, openTableOf, titleOf } from "./words";

/** The open alerts, the start of the timeline, and the first open alert in detail. */
export function drawBoardStill(payload: AlertBoardPayload, surface: Surface): Drawing {
  const board = savedBoard(payload);
  const figure = new Column(surface);
  const gap = (): void => void figure.add({ marks: [], height: 8 });
  if (board.synthetic) figure.synthetic();
  figure.heading(board.headline);
  for (const text of [...board.judged, ...board.notes, describeUnlisted(board)]) {
    if (text) figure.note(text);
  }
  const first = openOn(board).at(0);
  if (first) addTable(figure, openTableOf(board));

  const all = latestFirst(board);
  if (all.length > 0) {
    gap();
    const share = all.length > TIMELINE_ROWS ? `The latest ${TIMELINE_ROWS} of ` : "";
    figure.heading(`${share}${countOf(all.length, "alert")} over time`);
    addTimeline(figure, board, all.slice(0, TIMELINE_ROWS));
  }
  if (first) {
    gap();
    figure.heading(titleOf(first, board));
    for (const [name, text] of factsOf(first))
      figure.note(`${name}: ${text.replaceAll("\n", "; ")}`);
    const plot = [...savedPlots(payload).values()].find(({ alert }) => alert === first.id);
    gap();
    if (plot) addPlot(figure, first, plot);
  }
  return figure.finish();
}
