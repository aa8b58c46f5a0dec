import { decode } from "fast-png";
import { expect, test } from "vitest";
import { rasterToUrl } from "../../kernel-lib/src/io/png";

test.each([
  [1, 1],
  [7, 3],
  [300, 211],
])("another decoder reads every pixel of a raster of %i by %i", (width, height) => {
  const pixels = new Uint8ClampedArray(width * height * 4).map((_, at) => (at * 37 + 5) % 256);
  const [start, base64] = rasterToUrl({ width, height, pixels }).split(",");
  expect(start).toBe("data:image/png;base64");
  const png = decode(Buffer.from(base64, "base64"), { checkCrc: true });
  expect(png).toMatchObject({ width, height, channels: 4, depth: 8 });
  expect(Buffer.from(png.data).equals(Buffer.from(pixels))).toBe(true);
});
