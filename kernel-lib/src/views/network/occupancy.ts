/** A rectangle of a picture, by its middle. */
export interface ScreenBox {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
  readonly halfHeight: number;
}

/** No label is narrower or lower than this many pixels. */
const LEAST_LABEL = 8;

/** Which pixels of a picture are taken. It costs the same to ask among 10 boxes or 100,000. */
export class Occupancy {
  private readonly width: number;
  private readonly height: number;
  private readonly taken: Uint8Array;

  constructor(width: number, height: number) {
    [this.width, this.height] = [Math.ceil(width), Math.ceil(height)];
    this.taken = new Uint8Array(this.width * this.height);
  }

  take({ x, y, halfWidth, halfHeight }: ScreenBox): void {
    const { width, height, taken } = this;
    const left = Math.max(Math.floor(x - halfWidth), 0);
    const right = Math.min(Math.floor(x + halfWidth), width - 1);
    const top = Math.max(Math.floor(y - halfHeight), 0);
    const bottom = Math.min(Math.floor(y + halfHeight), height - 1);
    if (left > right) return;
    const first = top * width;
    const last = bottom * width;
    // In a dense machine most nodes are behind others, and no label fits between their corners.
    const isTiny = right - left < LEAST_LABEL && bottom - top < LEAST_LABEL;
    if (
      isTiny &&
      taken[first + left] & taken[first + right] & taken[last + left] & taken[last + right]
    )
      return;
    for (let row = first; row <= last; row += width) {
      for (let at = row + left; at <= row + right; at++) taken[at] = 1;
    }
  }

  /** Whether a box is wholly inside the picture, and on nothing. */
  isFree({ x, y, halfWidth, halfHeight }: ScreenBox): boolean {
    const { width, height, taken } = this;
    const [left, right] = [Math.floor(x - halfWidth), Math.floor(x + halfWidth)];
    const [top, bottom] = [Math.floor(y - halfHeight), Math.floor(y + halfHeight)];
    if (!(left >= 0 && top >= 0 && right < width && bottom < height)) return false;
    for (let row = top; row <= bottom; row++) {
      if (taken.subarray(row * width + left, row * width + right + 1).includes(1)) return false;
    }
    return true;
  }
}
