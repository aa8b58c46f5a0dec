import { LONG_TERM_WINDOW, resolveSettings, type Settings } from "../../../fleet/detect/settings";
import type { History } from "../../../fleet/history/history";
import type { FleetPayload, Look } from "./payload";

export type Mode = "brutal" | "long-term" | "raw";

/** From and to, in milliseconds. */
export type Period = readonly [number, number];

/** Everything that the controls, the pointer and the keyboard can change. */
export interface FleetState extends Omit<Look, "raw"> {
  readonly hasHeatmap: boolean;
  readonly mode: Mode;
  readonly cluster: string;
  readonly metrics: readonly string[];
  readonly confidence: number;
  readonly zoom?: Period;
  /** The settings that the view was made with, for those that have no control. */
  readonly given: Settings;
}

export function initialState(
  history: Pick<History, "clusters">,
  { kind, settings, look }: Omit<FleetPayload, "history">,
): FleetState {
  const given = resolveSettings(settings);
  const { raw, ...rest } = look;
  const tested = given.window === 1 ? "brutal" : "long-term";
  return {
    ...rest,
    hasHeatmap: kind === "overview",
    mode: raw ? "raw" : tested,
    cluster: given.cluster ?? history.clusters[0],
    metrics: given.metrics,
    confidence: given.confidence,
    given,
  };
}

export function longTermWindow({ given }: FleetState): number {
  return given.window > 1 ? given.window : LONG_TERM_WINDOW;
}

/** The test behind the figure. Raw values go with the brutal test of the first metric. */
export function settingsOf(state: FleetState): Settings {
  return {
    ...state.given,
    cluster: state.cluster,
    metrics: state.mode === "raw" ? state.metrics.slice(0, 1) : state.metrics,
    window: state.mode === "long-term" ? longTermWindow(state) : 1,
    confidence: state.confidence,
  };
}
