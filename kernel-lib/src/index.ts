export type { Change, History, Metric, Outlier, Scope, Series } from "./history/history";
export { FleetlensError } from "./support/error";
export { detect, type Result } from "./detect/detect";
export type { RowFilter } from "./detect/filter";
export { predictionRegion, type Region, type RegionOptions } from "./detect/prediction-region";
export type { ResultRow } from "./detect/rows";
export type { Verdict } from "./detect/scores";
export type { DetectOptions, Distribution, Settings } from "./detect/settings";
export type { SilentSeries, Summary } from "./detect/summary";
export { demoHistory, type DemoOptions } from "./demo/demo-history";
export { show } from "./display/show";
export { abnormalShare } from "./views/chart/abnormal-share";
export { chart, type ChartData, type ChartOptions } from "./views/chart/chart";
export { histogram, type HistogramOptions } from "./views/chart/histogram";
export { diagnostics, type DiagnosticsOptions } from "./views/diagnostics/diagnostics";
export { explain } from "./views/explain/explain";
export { evolution, overview, type OverviewOptions } from "./views/fleet/overview";
export type { Guide, View } from "./views/payload";
export { historyFromRows, type RowsOptions } from "./history/from-rows";
export type { ColumnNames, HistoryOptions } from "./history/options";
export { describeLoad, type FileReport, type LoadReport } from "./history/load-report";
export { readHistory } from "./display/read-history";
export type { ReadOptions } from "./sources/read-history";
export type { Source } from "./sources/read-tables";
export type { DataColumn, DataFrame, DataGroups } from "./sources/danfo";
export { fromDataFrame, toDataFrame } from "./sources/data-frame";
export { dragonfly, fatTree, mesh, racks, torus } from "./topology/generators";
export type { DragonflyOptions, FatTreeOptions, RacksOptions } from "./topology/generators";
export type {
  Grid,
  Links,
  NodeKind,
  Topology,
  TopologyKind,
  TopologyNode,
} from "./topology/topology";
export type { Counter, Frame, Values } from "./counters/frame";
export { toFrames } from "./counters/frame-builder";
export { simulated, type SimulatedOptions, type SimulatedSource } from "./counters/simulated";
export type { CounterArrays, CounterSource, Reading, Sample } from "./counters/source";
export type { NetworkLook } from "./views/network/look";
export { network, type NetworkOptions } from "./views/network/network";
export { scoreFrames } from "./views/network/score-frames";
export type { Labels, MetricCounter, MetricOptions, ReadyCounter } from "./counters/metrics";
export { exporters, type ExportersOptions } from "./sources/exporters";
export type { Targets } from "./sources/exporters-targets";
export { prometheus, type PrometheusSource, type TimeRange } from "./sources/prometheus";
export type { PrometheusOptions, QueryCounter } from "./sources/prometheus-queries";
export { topologyFromRows, type TopologyRows } from "./topology/from-rows";
export { readBoxfish, readTopology, type TopologyOptions } from "./sources/read-topology";
export type { BoxfishRun } from "./counters/boxfish";
export type { Knob, Knobs, KnobValues } from "./trials/knobs";
export type { MeasuredTrial, TrialFigure } from "./trials/measured-trial";
export type { WatchOptions } from "./live/options";
export { watch, type LiveStream } from "./live/watch";
export { readStream, type ReadStreamOptions } from "./sources/read-stream";
export type { SavedStream } from "./views/network/stream-file";
export type { RecordingOptions } from "./counters/from-bytes";
export { hasLocalCounters, localMachine, type LocalMachine } from "./sources/local";
export { readRecording } from "./sources/recording";
export { exportMapping, type MappingFormat } from "./mapping/export";
export { linkLoads, mapping, type LoadOptions, type MappingOptions } from "./mapping/place";
export { readMapping } from "./sources/read-mapping";
export { readTraffic } from "./sources/read-traffic";
export { loadsFrame } from "./traffic/loads-frame";
export { trafficFromRows, type TrafficOptions } from "./traffic/pair-table";
export { pattern, PATTERNS, type PatternName, type PatternOptions } from "./traffic/patterns";
export type { JobOptions, Loads, Mapping, Traffic } from "./traffic/traffic";
export { whatIf, type WhatIf } from "./live/what-if";
export type { WhatIfOptions } from "./trials/start-study";
export type { WhatIfTrial } from "./trials/what-if-trials";
export { optimiseMapping, type OptimiseOptions } from "./display/optimise-mapping";
export type { Objective, SearchProgress } from "./optimise/options";
export { checkAnswer } from "./display/check-answer";
export { lesson } from "./views/lesson/course";
export type { ReportOptions } from "./report/options";
export { writeReport, type WrittenReport } from "./report/write-report";
