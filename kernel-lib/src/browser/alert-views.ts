export type { AlertBoardPayload } from "../views/alerts/kind";
export { savedBoard, savedPlots } from "../views/alerts/open-board";
export { addPlot } from "../views/alerts/plot";
export {
  BOARD_METHOD,
  BOARD_NOTICE,
  boardAnswerSchema,
  PLOT_METHOD,
  type BoardAction,
} from "../views/alerts/protocol";
export {
  keyOf,
  plotSchema,
  type AlertBoard,
  type BoardAlert,
  type Plot,
  type Subject,
} from "../views/alerts/stored";
export { addTimeline, latestFirst, TIMELINE_ROWS } from "../views/alerts/timeline";
export { describeUnlisted, factsOf, openOn, openTableOf, titleOf } from "../views/alerts/words";
