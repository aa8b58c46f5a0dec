import { decode } from "fast-png";
import { expect } from "vitest";
import { drawPicture, toPng } from "../../kernel-lib/src/io/picture";
import { parsePayload } from "../../kernel-lib/src/views/registry";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";

// Every figure begins with a line of text, which a missing font would leave out.
const FIRST_LINE_HEIGHT = 24;

/** Of an output as a notebook holds it: its picture and its sentence must be its payload's. */
export async function expectOwnPicture(data: Record<string, unknown>) {
  const drawing = drawPicture(parsePayload(data[MIME_TYPE]));
  const joined = (type: string) => [data[type]].flat().join("");
  expect(joined("text/plain")).toBe(drawing.description);

  const png = Buffer.from(joined("image/png"), "base64");
  expect(png.equals(await toPng(drawing)), `the picture of: ${drawing.description}`).toBe(true);

  const { data: pixels, width, height, channels } = decode(png);
  const inkBetween = (top: number, bottom: number) => {
    let inked = 0;
    for (let at = top * width * channels; at < bottom * width * channels; at += channels) {
      if (Math.min(pixels[at], pixels[at + 1], pixels[at + 2]) < 240 && pixels[at + 3] > 0) inked++;
    }
    return inked;
  };
  expect(inkBetween(0, FIRST_LINE_HEIGHT), drawing.description).toBeGreaterThan(100);
  const lowerPart = (2 / 3) * width * height;
  expect(inkBetween(Math.floor(height / 3), height) / lowerPart).toBeGreaterThan(0.005);
}
