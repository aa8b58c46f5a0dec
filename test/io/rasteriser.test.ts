import { decode } from "fast-png";
import { expect, test } from "vitest";
import { demoHistory, detect, overview } from "../../kernel-lib/src";
import { drawPicture, toSvg } from "../../kernel-lib/src/io/picture";
import { nativeRasteriser, wasmRasteriser } from "../../kernel-lib/src/io/rasteriser";

test("both builds of the rasteriser draw the same overview", async () => {
  const result = detect(demoHistory(), { cluster: "aspen", metric: "temperature" });
  const svg = await toSvg(drawPicture(overview(result).payload));
  const [native, wasm] = [nativeRasteriser(), await wasmRasteriser()].map((to) => decode(to(svg)));
  expect([native.width, native.height]).toEqual([wasm.width, wasm.height]);
  expect(new Set(native.data).size).toBeGreaterThan(100);
  // Their arithmetic may round a shade differently.
  expect(native.data.findIndex((shade, at) => Math.abs(shade - wasm.data[at]) > 1)).toBe(-1);
});
