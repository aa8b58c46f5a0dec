export type { Change, History, Metric, Outlier, Scope, Series } from "./history/history";
export { FleetlensError } from "./support/error";
