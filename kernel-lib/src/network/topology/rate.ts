/** How wide and how fast a cable runs. */
export interface LinkRate {
  /** Its lanes: 4 in 4xEDR. */
  readonly width: number;
  /** The speed of a lane, by InfiniBand's name for it: "EDR". */
  readonly speed: string;
  /** What it can carry each way, once the line's encoding is taken off. */
  readonly bytesPerSecond: number;
}

const LANE_GIGABITS: Readonly<Partial<Record<string, number>>> = {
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

/** The rate that a text such as `4xEDR` names, if any. */
export function rateNamed(text: string): LinkRate | undefined {
  const [, lanes, name = ""] = /^(1|2|4|8|12)x(\w+)$/i.exec(text) ?? [];
  const [width, speed] = [Number(lanes), name.toUpperCase()];
  const gigabits = LANE_GIGABITS[speed];
  return gigabits ? { width, speed, bytesPerSecond: (width * gigabits * 1e9) / 8 } : undefined;
}

export const describeRate = ({ width, speed }: LinkRate): string => `${width}x${speed}`;
