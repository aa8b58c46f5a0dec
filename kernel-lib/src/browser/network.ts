export { isBoxfish, readBoxfishRun } from "../network/counters/boxfish";
export { FrameBuilder } from "../network/counters/frame-builder";
export type { Frame } from "../network/counters/frame";
export { framesFromBytes } from "../network/counters/from-bytes";
export { simulated } from "../network/counters/simulated";
export { flatLayout, spatialLayout } from "../network/layout/lay-out";
export type { Label, Layout } from "../network/layout/layout";
export { nodeLabels } from "../network/layout/node-labels";
export { shortNames } from "../network/layout/short-names";
export { describeRate } from "../network/topology/rate";
export { searchNodes } from "../network/topology/search";
export { fabricHealth } from "../network/health/fabric-health";
export { route, type Route } from "../network/routes/route";
export { describeEnd } from "../network/topology/cable-ends";
export { linksOf, nodeFinder } from "../network/topology/find";
export { torus } from "../network/topology/generators";
export { topologyFromBytes } from "../network/topology/parse";
export type { Topology } from "../network/topology/topology";
export { exportMapping, type MappingFormat } from "../tuning/mapping/export";
export { launchCommands } from "../tuning/mapping/launch";
export { runSearch } from "../tuning/search/run";
export type { Objective, SearchProgress } from "../tuning/search/options";
export { routingNames } from "../tuning/traffic/job";
export { PATTERNS } from "../tuning/traffic/patterns";
export { MODEL_LABEL, type Job, type Loads, type Mapping } from "../tuning/traffic/traffic";
export type { Knob, Knobs, KnobValue, KnobValues } from "../tuning/trials/knobs";
export { isUnderWay, type TrialFigure } from "../tuning/trials/measured-trial";
export {
  isSamePlacing,
  Study,
  trafficName,
  type Conditions,
  type Setup,
} from "../tuning/trials/study";
