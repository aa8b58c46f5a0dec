// The public API. What a release has exported stays for good; test/release/ holds it to that.

// Errors and options
export { FleetlensError } from "./core/error";
export type { TimeOption } from "./core/time/option";

// Taking measurements
export { rowsOfRuns, type RunRow } from "./fleet/runs/rows";
export type { Reading as RunReading, Run } from "./fleet/runs/run";
export type { MeasureOptions } from "./io/measure/options";
export type { SlurmOptions } from "./io/slurm/options";
export type { NodeOutcome } from "./io/slurm/outcome";
export { slurmScript } from "./io/slurm/plan";
export type { SlurmProgress } from "./io/slurm/round";
export type { SlurmRound } from "./io/slurm/run-on-slurm";
export { measure } from "./notebook/measure";
export { measureWithSlurm } from "./notebook/measure-with-slurm";

// Histories: measurements and their two logs
export { demoFabric, type DemoFabric } from "./diagnose/demo/demo-fabric";
export { demoHistory, type DemoOptions } from "./fleet/demo/demo-history";
export { historyFromRows, type RowsOptions } from "./fleet/history/from-rows";
export { describePart } from "./fleet/history/history";
export type { Change, History, Metric, Outlier, Scope, Series, Tag } from "./fleet/history/history";
export { describeLoad, type FileReport, type LoadReport } from "./fleet/history/load-report";
export type { ColumnNames, HistoryOptions } from "./fleet/history/options";
export type { DataColumn, DataFrame, DataGroups } from "./io/danfo/danfo";
export { fromDataFrame, toDataFrame } from "./io/danfo/data-frame";
export { readClusters } from "./io/fleet/read-clusters";
export type { ReadOptions } from "./io/fleet/read-history";
export type { HistorySource } from "./io/fleet/read-history";
export type { PrometheusRange, SqlSource } from "./io/tables/queries";
export type { Source } from "./io/tables/read-tables";
export { readHistory } from "./notebook/read-history";
export { readingOptions, type ReadingParameters } from "./notebook/reading-options";

// What did the benchmarks print?
export { ingest, type Ingested, type IngestOptions } from "./io/ingest/ingest";

// Has any node changed? The test and its views
export { detect, type Result } from "./fleet/detect/detect";
export type { RowFilter } from "./fleet/detect/filter";
export {
  predictionRegion,
  type Region,
  type RegionOptions,
} from "./fleet/detect/prediction-region";
export type { ResultRow } from "./fleet/detect/rows";
export type { Verdict } from "./fleet/detect/scores";
export type { DetectOptions, Distribution, Settings } from "./fleet/detect/settings";
export type { Doubt } from "./fleet/detect/doubts";
export type { SilentSeries, Summary } from "./fleet/detect/summary";
export { abnormalShare } from "./views/chart/abnormal-share";
export { chart, type ChartData, type ChartOptions } from "./views/chart/chart";
export type { Guide } from "./views/chart/chart";
export { histogram, type HistogramOptions } from "./views/chart/histogram";
export { diagnostics, type DiagnosticsOptions } from "./views/diagnostics/diagnostics";
export { explain } from "./views/explanation/explain";
export { evolution, overview, type OverviewOptions } from "./views/overview/overview";

// What is wrong now, and what is new?
export { alerts, type AlertOptions } from "./diagnose/alerts";
export type { Alert, AlertEvent, Alerts } from "./fleet/alerts/alert";
export type { TagChange } from "./fleet/account/circumstances";
export { describeAlert } from "./fleet/alerts/describe";
export { drainList, type DrainList, type DrainOptions } from "./fleet/outlets/drain-list";
export { prometheusText } from "./fleet/outlets/prometheus";
export type { OpenAlert, Standing } from "./fleet/told/standing";
export { tellAlerts, type TellOptions, type Told } from "./io/outlets/tell-alerts";
export type { Acknowledgements } from "./fleet/told/acknowledgements";
export type { Acknowledgement } from "./core/telling/news";
export {
  acceptAlert,
  acknowledge,
  readAcknowledgements,
  unacknowledge,
  type AcceptOptions,
} from "./io/fleet/acknowledge";
export type { AcknowledgeOptions } from "./io/outlets/acknowledgement";
export { tellFabric, type TellFabricOptions, type ToldFabric } from "./io/outlets/tell-fabric";
export { acceptCable, acknowledgeCable, unacknowledgeCable } from "./io/network/fabric-state";
export type { FabricStanding, OpenFinding } from "./network/told/standing";
export type { CableEvent } from "./network/told/state";
export { alertBoard, type AlertBoardOptions } from "./notebook/alert-board";

// Which nodes are unlike the others, and what did the upgrade do?
export { compare, type CompareOptions } from "./fleet/compare/compare";
export type { CompareRow, Comparison } from "./fleet/compare/comparison";
export { peers, type PeersOptions } from "./fleet/peers/peers";
export type { PeerFinding, PeerRow, Peers } from "./fleet/peers/ranking";
export { compareView } from "./views/ranking/compare-view";
export { peersView } from "./views/ranking/peers-view";

// Incidents, and where they are
export { incidentFrames } from "./diagnose/incident-frames";
export { locate, type Location } from "./diagnose/locate";
export type { LocationRow } from "./diagnose/location-table";
export { scoreFrames } from "./diagnose/score-frames";
export { describeIncident } from "./fleet/incidents/describe";
export { findIncidents, type IncidentOptions } from "./fleet/incidents/find";
export type {
  Findings,
  Incident,
  MetricChange,
  NodeGroup,
  OddOne,
} from "./fleet/incidents/incident";
export { suggestLogs, withSuggestedLogs, type SuggestedLogs } from "./fleet/incidents/suggest";
export { readLocations } from "./io/fleet/read-locations";
export { writeLogs, type WriteLogsOptions, type WrittenLogs } from "./io/fleet/write-logs";
export { triage, type TriageOptions } from "./notebook/triage";

// Where is my job congested? Topologies and counters
export { hasLocalCounters, localMachine, type LocalMachine } from "./io/network/local-machine";
export {
  readPortCounters,
  type PortCountersOptions,
  type PortCountersSource,
} from "./io/network/read-port-counters";
export { readRecording } from "./io/network/read-recording";
export { readRoutes, type ReadRoutesOptions } from "./io/network/read-routes";
export { readStream, type ReadStreamOptions } from "./io/network/read-stream";
export { readBoxfish, readTopology, type TopologyOptions } from "./io/network/read-topology";
export { exporters, type ExportersOptions } from "./io/prometheus/exporters";
export type { Targets } from "./io/prometheus/exporters-targets";
export type { PrometheusPorts } from "./io/prometheus/port-totals";
export { prometheus, type PrometheusSource, type TimeRange } from "./io/prometheus/prometheus";
export type { PrometheusOptions, QueryCounter } from "./io/prometheus/queries";
export type { BoxfishRun } from "./network/counters/boxfish";
export type { Counter, Frame, Values } from "./network/counters/frame";
export { toFrames } from "./network/counters/frame-builder";
export type { RecordingOptions } from "./network/counters/from-bytes";
export type { PortCounters, PortTotals } from "./network/counters/port-counters";
export type {
  Labels,
  MetricCounter,
  MetricOptions,
  ReadyCounter,
} from "./network/counters/metrics";
export {
  simulated,
  type SimulatedOptions,
  type SimulatedSource,
} from "./network/counters/simulated";
export type { CounterArrays, CounterSource, Reading, Sample } from "./network/counters/source";
export { fabricHealth, type FabricHealthOptions } from "./network/health/fabric-health";
export type { CableFinding, FabricHealth, FindingKind } from "./network/health/finding";
export { route, type Route, type RouteOptions } from "./network/routes/route";
export type { Routes } from "./network/routes/routes";
export type { CableEnd } from "./network/topology/cable-ends";
export { topologyFromRows, type TopologyRows } from "./network/topology/from-rows";
export { dragonfly, fatTree, mesh, racks, torus } from "./network/topology/generators";
export type { DragonflyOptions, FatTreeOptions, RacksOptions } from "./network/topology/generators";
export type { LinkRate } from "./network/topology/rate";
export type { Survey } from "./network/topology/survey";
export type {
  AdapterPort,
  Grid,
  Links,
  NodeKind,
  Topology,
  TopologyKind,
  TopologyNode,
} from "./network/topology/topology";
export type { WatchOptions } from "./notebook/stream/options";
export { watch, type LiveStream } from "./notebook/stream/watch";
export type { NetworkLook } from "./views/network/look";
export { network, type NetworkOptions } from "./views/network/network";
export type { SavedStream } from "./views/network/stream-file";

// Is my job slow because of a node or the network?
export type {
  JobDiagnosis,
  LinkSuspect,
  NeighbourSuspect,
  NodeSuspect,
  ScheduledJob,
  Suspect,
} from "./diagnose/job/diagnosis";
export type { JobEvidence } from "./diagnose/job/rank-suspects";
export { diagnoseJob, type JobGiven } from "./io/slurm/diagnose-job";
export { readJobs, type ReadJobsOptions } from "./io/slurm/read-jobs";

// What helps? Traffic, mappings and knobs
export { readMapping } from "./io/network/read-mapping";
export { readTraffic } from "./io/network/read-traffic";
export { optimiseMapping, type OptimiseOptions } from "./notebook/optimise-mapping";
export { whatIf, type WhatIf } from "./notebook/what-if";
export { exportMapping, type MappingFormat } from "./tuning/mapping/export";
export { linkLoads, mapping, type LoadOptions, type MappingOptions } from "./tuning/mapping/place";
export type { Objective, SearchProgress } from "./tuning/search/options";
export { loadsFrame } from "./tuning/traffic/loads-frame";
export { trafficFromRows, type TrafficOptions } from "./tuning/traffic/pair-table";
export {
  pattern,
  PATTERNS,
  type PatternName,
  type PatternOptions,
} from "./tuning/traffic/patterns";
export type { JobOptions, Loads, Mapping, Traffic } from "./tuning/traffic/traffic";
export type { Knob, Knobs, KnobValues } from "./tuning/trials/knobs";
export type { MeasuredTrial, TrialFigure } from "./tuning/trials/measured-trial";
export type { WhatIfOptions } from "./tuning/trials/start-study";
export type { WhatIfTrial } from "./tuning/trials/what-if-trials";

// Showing and saving
export { show } from "./notebook/show";
export type { ReportOptions } from "./report/options";
export { saveView, type SaveOptions } from "./report/save-view";
export { writeReport, type WrittenReport } from "./report/write-report";
export { table, type TableViewOptions } from "./views/table/table";
export type { View } from "./views/shared/view";

// The course
export { checkAnswer } from "./notebook/check-answer";
export { lesson } from "./views/lesson/course";
