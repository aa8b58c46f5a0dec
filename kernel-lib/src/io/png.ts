import { crc32, deflateSync } from "node:zlib";
import type { Raster } from "../views/shared/drawing";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const EIGHT_BIT_RGBA = [8, 6, 0, 0, 0];

/** The PNG packages compress in JavaScript, which takes ten times as long over a heatmap. */
export function rasterToUrl({ width, height, pixels }: Raster): string {
  const stride = width * 4;
  // Each line starts with a zero, for "not filtered".
  const lines = new Uint8Array((stride + 1) * height);
  for (let y = 0; y < height; y++) {
    lines.set(pixels.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  }
  const png = Buffer.concat([
    SIGNATURE,
    chunk("IHDR", word(width), word(height), Buffer.from(EIGHT_BIT_RGBA)),
    chunk("IDAT", deflateSync(lines, { level: 3 })),
    chunk("IEND"),
  ]);
  return `data:image/png;base64,${png.toString("base64")}`;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([word(body.length - type.length), body, word(crc32(body))]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
