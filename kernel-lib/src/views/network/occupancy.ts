/** A rectangle of a picture, by its middle. */
export interface ScreenBox {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
  readonly halfHeight: number;
}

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
    const bottom = Math.min(Math.floor(y + halfHeight), height - 1);
    for (let row = Math.max(Math.floor(y - halfHeight), 0); row <= bottom; row++) {
      for (let column = left; column <= right; column++) taken[row * width + column] = 1;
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
