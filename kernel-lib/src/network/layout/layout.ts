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
}

/** A name written beside a node, and moving with it. */
export interface Label {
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
  /** Most important first: those that would overlap an earlier one are not drawn. */
  readonly labels: readonly Label[];
  /** From the middle of the machine towards the camera. */
  readonly viewpoint: Vector;
}
