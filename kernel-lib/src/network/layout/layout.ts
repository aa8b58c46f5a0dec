export type Vector = readonly [x: number, y: number, z: number];

/** One way to cut a machine into planes: along an axis, by tier or by group. */
export interface Slicing {
  readonly name: string;
  /** The planes' names, in order. */
  readonly planes: readonly string[];
  /** Each node's plane. */
  readonly planeOf: Uint32Array;
  /** How far each plane moves when the planes are spread fully. */
  readonly shifts: readonly Vector[];
  /** For a plane shown alone, in place of the layout's labels. */
  readonly labelsOf?: (plane: number) => readonly Label[];
}

export type Side = "above" | "below" | "left" | "right";

/** Words that move with some nodes, and are written only where they cover nothing. */
export type Label = NameLabel | AxisLabel;

/** The name of one node, or of several together. */
export interface NameLabel {
  readonly text: string;
  readonly nodes: readonly number[];
  /** Where it goes if there is room. */
  readonly side: Side;
  /** How many lines away it may go, with a leader back. At 0 it also keeps its side. Default: 2. */
  readonly reach?: number;
  /** How many lines to leave free beside it, for the names of its members. */
  readonly clearance?: number;
  readonly isStrong?: boolean;
}

/** A coordinate, or the name of an axis. It means something only in its own place. */
export interface AxisLabel {
  readonly text: string;
  readonly node: number;
  /** From the node to the middle of the text. */
  readonly offset: Vector;
}

/**
 * Where a topology is drawn, with y upwards and neighbours about 1 apart. Each link is drawn as the
 * half of its cable next to the node that sends.
 */
export interface Layout {
  /** x, y and z for each node. */
  readonly positions: Float32Array;
  /** The edge of each node's cube. */
  readonly sizes: Float32Array;
  /** 1 for a link drawn as a stub, such as one that wraps around a torus. */
  readonly isStub: Uint8Array;
  /**
   * x, y and z for each link. A stub ends this far from its node. Any other link ends this far from
   * the middle of its cable, which keeps parallel cables apart.
   */
  readonly bends: Float32Array;
  readonly slicings: readonly Slicing[];
  /** Kinds of link to filter by, such as "+x" or "up". */
  readonly directions: readonly string[];
  readonly directionOf: Uint8Array;
  /** Most important first: each takes its room before the next. */
  readonly labels: readonly Label[];
  /** From the middle of the machine towards the camera. */
  readonly viewpoint: Vector;
}
