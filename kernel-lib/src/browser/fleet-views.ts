export { joinSeries } from "../fleet/history/join";
export { abnormalShare } from "../views/chart/abnormal-share";
export { chartCsv } from "../views/chart/csv";
export { histogram } from "../views/chart/histogram";
export type { ChartPayload } from "../views/chart/kind";
export { drawChart } from "../views/chart/spec";
export { diagnosticsCsv, drawDiagnostics } from "../views/diagnostics/figure";
export type { DiagnosticsPayload } from "../views/diagnostics/kind";
export { openExplanation } from "../views/explanation/explain";
export type { ExplanationPayload } from "../views/explanation/kind";
export { drawPicture } from "../views/explanation/picture";
export { stepsOf } from "../views/explanation/steps";
export { findLesson } from "../views/lesson/course";
export { drawLesson, PADDING, type Grip } from "../views/lesson/figure";
export type { LessonPayload } from "../views/lesson/kind";
export { initialValues, snap, type Values } from "../views/lesson/lesson";
export { fleetCsv, fleetFileName } from "../views/overview/export";
export { DEFAULT_LOOK, MOST_PAGE_ROWS } from "../views/overview/overview";
export { cursorAt, cursorOn, type Cursor } from "../views/shared/fleet/cursor";
export { detailsOf, seriesTitle } from "../views/shared/fleet/details";
export { drawFleet, type FleetFigure } from "../views/shared/fleet/figure";
export { unpackHistory } from "../views/shared/fleet/history-codec";
export { buildModel, visibleRows, type FleetModel } from "../views/shared/fleet/model";
export { moveCursor, zoomWithin, type Move } from "../views/shared/fleet/navigation";
export type { FleetPayload } from "../views/shared/fleet/payload";
export {
  initialState,
  longTermWindow,
  type FleetState,
  type Mode,
} from "../views/shared/fleet/state";
export {
  cellAt,
  cellDetails,
  moveOnGrid,
  nodeAt,
  summaryCsv,
  zoomTo,
  type GridCursor,
} from "../views/summary/cursor";
export { Explorer } from "../views/summary/explorer";
export { drawSummary, type SummaryFigure } from "../views/summary/figure";
export { openSummary, unpackGrid, type SummaryModel } from "../views/summary/grid-codec";
export type { SummaryPayload } from "../views/summary/kind";
export {
  answerSchema,
  VIEW_METHOD,
  type Query,
  type SummaryState,
} from "../views/summary/protocol";
export type { MetricSummary } from "../views/summary/report";
export { boardOf, savedDecisions, type Board } from "../views/triage/board";
export { acceptance, dated, typedChange, withDecision } from "../views/triage/decisions";
export { boxesOf, countAlarms } from "../views/triage/highlight";
export type { TriagePayload } from "../views/triage/kind";
export {
  ACT_METHOD,
  ACTED_NOTICE,
  replySchema,
  type Action,
  type Decision,
  type Decisions,
} from "../views/triage/protocol";
