/** How wide and how fast a cable runs. */
export interface LinkRate {
  /** Its lanes: 4 in 4xEDR. */
  readonly width: number;
  /** The speed of a lane, by InfiniBand's name for it: "EDR". */
  readonly speed: string;
  /** What it can carry each way, once the line's encoding is taken off. */
  readonly bytesPerSecond: number;
}

const LANE_GIGABITS: Readonly<Record<string, number>> = {
  SDR: 2,
  DDR: 4,
  QDR: 8,
  FDR10: 10,
  FDR: (14.0625 * 64) / 66,
  EDR: 25,
  HDR: 50,
  NDR: 100,
  XDR: 200,
};

const RATES = new Map(
  [1, 2, 4, 8, 12].flatMap((width) =>
    Object.entries(LANE_GIGABITS).map(([speed, gigabits]): [string, LinkRate] => [
      `${width}x${speed}`,
      Object.freeze({ width, speed, bytesPerSecond: (width * gigabits * 1e9) / 8 }),
    ]),
  ),
);

/** The rate that a text such as `4xEDR` or `4X EDR` names, if any. One rate is always one object. */
export function rateNamed(text: string): LinkRate | undefined {
  return RATES.get(text) ?? RATES.get(text.toUpperCase().replace(/X ?/, "x"));
}

export const describeRate = ({ width, speed }: LinkRate): string => `${width}x${speed}`;

/**
 * A cable's rate, given what each of its ends reports. FDR10 is a vendor's extension, which a port
 * that was not asked about it reports as QDR.
 */
export function slowerOf(a?: LinkRate, b?: LinkRate): LinkRate | undefined {
  if (!a || !b) return a ?? b;
  const [slower, faster] = a.bytesPerSecond <= b.bytesPerSecond ? [a, b] : [b, a];
  const isUnasked = slower.speed === "QDR" && faster.speed === "FDR10" && a.width === b.width;
  return isUnasked ? faster : slower;
}
