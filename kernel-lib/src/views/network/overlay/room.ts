import { Occupancy, type ScreenBox } from "../occupancy";
import type { Plane } from "./sketch";

/** Hands out places for badges. None covers another, and one covers a node only if it must. */
export class Room {
  private readonly badges: Occupancy;
  private readonly everything: Occupancy;

  constructor(plane: Plane, nodeCount: number) {
    this.badges = new Occupancy(plane.width, plane.height);
    this.everything = new Occupancy(plane.width, plane.height);
    for (const label of plane.labels ?? []) this.everything.take(label);
    for (let node = 0; node < nodeCount; node++) {
      const { xc: x, yc: y, size } = plane.node(node) ?? { xc: 0, yc: 0, size: 0 };
      if (size > 0) this.everything.take({ x, y, halfWidth: size / 2, halfHeight: size / 2 });
    }
  }

  /** Takes the first of the places that is free and wholly in sight. */
  claim(places: readonly ScreenBox[]): ScreenBox | undefined {
    const { badges, everything } = this;
    const place =
      places.find((one) => everything.isFree(one)) ?? places.find((one) => badges.isFree(one));
    if (place) for (const taken of [badges, everything]) taken.take(place);
    return place;
  }
}
