import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { detect, overview } from "../../kernel-lib/src";
import { chartPoints } from "../../kernel-lib/src/views/chart/spec";
import { drawStill, parsePayload } from "../../kernel-lib/src/views/registry";
import { unpackHistory } from "../../kernel-lib/src/views/shared/fleet/history-codec";
import type { FleetPayload } from "../../kernel-lib/src/views/shared/fleet/payload";
import { pack, unpack } from "../../kernel-lib/src/views/shared/pack";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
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
