export { scoreFrames } from "../diagnose/score-frames";
export { demoHistory } from "../fleet/demo/demo-history";
export { detect, type Result } from "../fleet/detect/detect";
export { Outcome } from "../fleet/detect/scores";
export { resolveSettings, type Settings } from "../fleet/detect/settings";
export { traceRow, type Trace } from "../fleet/detect/trace";
export { historyFromBytes } from "../fleet/history/from-bytes";
export { chosenSeries, type History, type Metric, type Series } from "../fleet/history/history";
export {
  describeChanges,
  describeGroup,
  describeIncident,
  describeOddOnes,
} from "../fleet/incidents/describe";
export { describeNodes } from "../fleet/account/wording";
export type { Incident, MetricChange, OddOne } from "../fleet/incidents/incident";
export { logCsv } from "../fleet/logs/rows";
export { describeCircumstances } from "../fleet/account/wording";
export { describePart } from "../fleet/history/history";
