export type ScaleKind = "linear" | "log" | "percentile";

/** The ends of a colour scale: each frame's own, those of all the frames, or given ones. */
export type ColourRange = "frame" | "fixed" | { readonly nodes?: Ends; readonly links?: Ends };
export type Ends = readonly [low: number, high: number];

/** How a network is first shown. The viewer's controls can change each of these. */
export interface NetworkLook {
  /** One of the frames', or "share of capacity" or "waiting". Default: the first. */
  readonly counter?: string;
  /** Default: "linear". "percentile" leaves the lowest and highest 2% off the ends. */
  readonly scale?: ScaleKind;
  /** Default: "frame", or 0 to 100% for the share of capacity. */
  readonly range?: ColourRange;
  /** The flat view, in which nothing is hidden. */
  readonly flat?: boolean;
  /** The index of the frame to show. Default: the last that is not all zeros. */
  readonly frame?: number;
}
