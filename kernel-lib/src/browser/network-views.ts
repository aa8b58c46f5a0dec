export { colourStops } from "../views/network/colours";
export {
  adaptersBeside,
  closeUpOf,
  focusOn,
  isInFocus,
  neighbourhood,
  nodesIn,
  type Focus,
} from "../views/network/focus";
export { focusLabels } from "../views/network/focus-labels";
export { linesOf, placeLabels, type PlacedLabel } from "../views/network/label-placement";
export type { ScreenBox } from "../views/network/occupancy";
export { FADED, isFaded, spotlight } from "../views/network/spotlight";
export { needsOf, withDerivedCounters } from "../views/network/derived-counters";
export { unpackFrame } from "../views/network/frames-codec";
export { geometryOf, type Geometry } from "../views/network/geometry";
export type { NetworkPayload } from "../views/network/kind";
export {
  MEANS_METHOD,
  meansSchema,
  SET_METHOD,
  STATE_METHOD,
  stateSchema,
  type KnobsPayload,
  type KnobsState,
  type ShownTrial,
  type TrialMeans,
} from "../views/network/knobs-protocol";
export {
  abandoned,
  changeText,
  MEASURED_TITLES,
  measuredRow,
  trialTitle,
} from "../views/network/knobs-text";
export { describeFrame, describeValue, formatValue, legendOf } from "../views/network/legend";
export type { ColourRange, NetworkLook, ScaleKind } from "../views/network/look";
export { network } from "../views/network/network";
export {
  describeKind,
  type FindingList,
  type ListedFinding,
} from "../views/network/overlay/finding-list";
export { jobNamed, type ListedJob } from "../views/network/overlay/job-list";
export { MOST_MARKED, severityInk, sketchMarks, type Marks } from "../views/network/overlay/marks";
export { NO_OVERLAYS, overlaysOf, type Overlays } from "../views/network/overlay/overlays";
export { WORD_SIZE, type Plane, type Sketch } from "../views/network/overlay/sketch";
export {
  dimAround,
  onlyLit,
  sharedLinks,
  jobLighter,
  type JobLight,
} from "../views/network/overlay/job-light";
export { openNetworkPayload } from "../views/network/payload";
export { Reel } from "../views/network/reel";
export { counterOf, extentOf, type Element, type Scale } from "../views/network/scale";
export {
  ELEMENTS,
  emptyShades,
  HIDDEN,
  hideFiltered,
  hottest,
  NO_FILTERS,
  shade,
  shownOf,
  type Filters,
  type Shades,
  type Shown,
} from "../views/network/shading";
export { drawNetworkStill } from "../views/network/still";
export { isStreamFile, StreamFileReader, type SavedStream } from "../views/network/stream-file";
export { FRAMES_METHOD, OUTPUT_METHOD, OUTPUT_NOTICE } from "../views/network/stream-names";
export { decodeBatch, type Position } from "../views/network/stream-protocol";
export { nameOf, nodeOf, shortNameOf, targetDetails, type Target } from "../views/network/target";
export { unpackTopology } from "../views/network/topology-codec";
export { changeOf, formatChange, type TrialRow } from "../views/shared/trial-rows";
export { differenceFrame, shownBeside, shownDifference } from "../views/tuning/compare";
export type { TuningPayload } from "../views/tuning/kind";
export {
  ADD_METHOD,
  openStudy,
  packTrial,
  TRIALS_METHOD,
  TRIALS_NOTICE,
  unpackTrial,
} from "../views/tuning/study-codec";
export {
  FIGURE_TITLES,
  SETTING_TITLES,
  studyRows,
  trialFrame,
  trialLabel,
} from "../views/tuning/study-view";
