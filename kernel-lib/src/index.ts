export type { Change, History, Metric, Outlier, Scope, Series } from "./history/history";
export { FleetlensError } from "./support/error";
export { detect, type Result } from "./detect/detect";
export type { RowFilter } from "./detect/filter";
export { predictionRegion, type Region, type RegionOptions } from "./detect/prediction-region";
export type { ResultRow } from "./detect/rows";
export type { Verdict } from "./detect/scores";
export type { DetectOptions, Distribution, Settings } from "./detect/settings";
export type { SilentSeries, Summary } from "./detect/summary";
