import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { detect, FleetlensError, overview } from "../../kernel-lib/src";
import { chartPoints } from "../../kernel-lib/src/views/chart/spec";
import { unpackHistory } from "../../kernel-lib/src/views/fleet/history-codec";
import { pack, unpack } from "../../kernel-lib/src/views/pack";
import { parsePayload } from "../../kernel-lib/src/views/parse-payload";
import { MIME_TYPE, type FleetPayload } from "../../kernel-lib/src/views/payload";
import { drawStill } from "../../kernel-lib/src/views/still";
import { smallFleet, surface } from "../support/small-fleet";

// Users' notebooks hold outputs like these. The file is never regenerated.
const saved = JSON.parse(readFileSync(path.join(__dirname, "fixtures/outputs-v1.ipynb"), "utf8"));
const payloads = saved.cells.map((cell) => cell.outputs[0].data[MIME_TYPE]);

test("outputs saved in format 1 open whole", () => {
  expect(payloads.map(parsePayload)).toEqual(payloads);
  expect(unpackHistory(payloads[0].history)).toMatchObject(smallFleet());
  expect(chartPoints(payloads[2]).map(([value]) => value)).toEqual([60, 60, 60]);
  const [heatmap, node, histogram] = payloads.map((payload) => drawStill(payload, surface));
  expect(heatmap.description).toContain("2 of 79 scored");
  expect(node.description).toContain("node b · long-term anomalies over 5 jobs");
  expect(histogram.description).toContain("mean 60 °C");
});

test("a payload keeps every digit and every gap", () => {
  const history = smallFleet();
  history.metrics[1].values.set([NaN, 1e9 + 1e-6, 7.377506269518856e-11, -Math.PI]);
  const { payload } = overview(detect(history, { metric: "temperature" }));
  const stored: FleetPayload = JSON.parse(JSON.stringify(payload));
  expect(unpackHistory(stored.history).metrics[1].values).toEqual(history.metrics[1].values);
});

test("unknown fields are dropped, and a false size is refused", () => {
  expect(parsePayload({ ...payloads[2], spec: { data: { url: "x" } } })).toEqual(payloads[2]);
  const large = pack("x".repeat(100_000));
  expect(() => unpack({ ...large, bytes: 10 })).toThrow(/cannot be unpacked/);
  expect(() => unpack({ ...large, bytes: 2 ** 40 })).toThrow(/passes 256 MB/);
});

/** Replaces the value that `route` leads to, unpacking and repacking data on the way. */
function mutate(value, route: number[], replacement: unknown) {
  if (route.length === 0 || typeof value !== "object" || value === null) return replacement;
  if ("deflated" in value && route[0] % 8) return pack(mutate(unpack(value), route, replacement));
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const keys = Object.keys(copy);
  const key = keys[route[0] % keys.length];
  copy[key] = mutate(copy[key], route.slice(1), replacement);
  return copy;
}

test("a mutated payload is drawn, or gives our own error", () => {
  const replacements = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(0, -1, 1e15, 1e300));
  const route = fc.array(fc.nat(1000), { minLength: 1, maxLength: 5 });
  let drawn = 0;
  fc.assert(
    fc.property(fc.nat(payloads.length - 1), route, replacements, (index, steps, replacement) => {
      try {
        drawStill(parsePayload(mutate(payloads[index], steps, replacement)), surface);
        drawn++;
      } catch (error) {
        if (!(error instanceof FleetlensError)) throw error;
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(drawn).toBeGreaterThan(20);
});
