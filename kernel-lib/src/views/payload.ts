import type { Settings } from "../detect/settings";
import type { KnobsPayload } from "./knobs/protocol";
import type { NetworkLook } from "./network/look";

/**
 * Payloads are saved in notebooks, so every later release must open them. Add optional fields and
 * new kinds freely; any other change needs a new version. See docs/architecture.md.
 */
export const MIME_TYPE = "application/vnd.fleetlens.v1+json";

export type Payload =
  | FleetPayload
  | SummaryPayload
  | ChartPayload
  | NetworkPayload
  | TuningPayload
  | TriagePayload
  | LessonPayload
  | ExplanationPayload
  | DiagnosticsPayload;

/** Something to `show`. Its payload is the stored format, not an interface to program against. */
export interface View {
  readonly payload: { readonly kind: string };
}

/** Measurements, not scores: the page runs the test again whenever a control changes. */
export interface FleetPayload {
  readonly kind: "overview" | "evolution";
  readonly history: Packed;
  readonly settings: Settings;
  readonly look: Look;
}

/** An overview too large to carry its measurements. See summary/grid.ts. */
export interface SummaryPayload {
  readonly kind: "overview-summary";
  readonly grid: Packed;
  readonly settings: Settings;
  readonly look: Look;
  readonly endpoint?: EndpointAddress;
}

/** Measurements, in which the page finds the incidents. */
export interface TriagePayload extends Omit<FleetPayload, "kind"> {
  readonly kind: "triage";
  /** The logs, kept apart as they change while the measurements do not. See triage/protocol.ts. */
  readonly decisions: Packed;
  readonly endpoint?: EndpointAddress;
}

/** One series, up to the measurement that is explained. */
export interface ExplanationPayload {
  readonly kind: "explanation";
  readonly history: Packed;
  readonly settings: Settings;
}

export interface DiagnosticsPayload {
  readonly kind: "diagnostics";
  readonly title: string;
  readonly synthetic: boolean;
  readonly settings: Settings;
  /** A `Diagnosis`: having no controls, the view needs no measurements. */
  readonly diagnosis: Packed;
}

/** How an overview is first shown. */
export interface Look {
  readonly raw: boolean;
  readonly bands: boolean;
  readonly worstFirst: boolean;
  readonly nodes: string;
  readonly selected?: string;
}

/** JSON, deflated, in base64. A notebook would otherwise give each number a line of its own. */
export interface Packed {
  /** The size of the JSON text. */
  readonly bytes: number;
  readonly deflated: string;
}

export interface NetworkPayload {
  readonly kind: "network";
  readonly topology: Packed;
  /** Each packed by itself; see network/frames-codec.ts. */
  readonly frames: readonly Packed[];
  /** Where the frames come from, if there were too many to keep. */
  readonly excerpt?: { readonly first: number; readonly total: number };
  readonly look: NetworkLook;
  readonly title?: string;
  /** The live stream that has further frames, while its kernel runs, and how many it had made. */
  readonly stream?: EndpointAddress & { readonly count?: number };
  readonly knobs?: KnobsPayload;
}

/** What-if trials, with the job that the page needs to make more. See tuning/study-codec.ts. */
export interface TuningPayload {
  readonly kind: "tuning";
  readonly topology: Packed;
  readonly job: Packed;
  readonly trials: readonly Packed[];
  readonly title?: string;
  readonly endpoint?: EndpointAddress;
}

/** What serves an output while its kernel runs, and how often it had renewed that output. */
export interface EndpointAddress {
  readonly id: string;
  readonly revision?: number;
}

/** Only a name: the page has the lessons, and works out their numbers. */
export interface LessonPayload {
  readonly kind: "lesson";
  readonly name: string;
}

export type Mark = "bar" | "line" | "point" | "area" | "histogram";

export interface ChartPayload {
  readonly kind: "chart";
  readonly mark: Mark;
  readonly title: string;
  readonly subtitle: string;
  readonly synthetic: boolean;
  readonly x: Channel;
  readonly y: Channel;
  readonly group?: Channel;
  /** `ChartPoint`s. */
  readonly points: Packed;
  readonly guides: readonly Guide[];
}

export interface Channel {
  readonly title: string;
  readonly type: "number" | "time" | "text";
}

export type ChartPoint = readonly [x: number | string, y: number | string, group: string];

/** A labelled line at a value of one axis or, with `to`, a shaded band. */
export interface Guide {
  readonly axis: "x" | "y";
  readonly at: number;
  readonly to?: number;
  readonly label: string;
}
