import { beforeAll, describe, expect, it } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { expectedRows, mismatches } from "../../support/expected";
import { dahu, hasShared } from "../../support/shared";

const METRICS = {
  temperature: "mean_temperature",
  frequency: "mean_frequency",
  joint: ["mean_frequency", "mean_temperature"],
};

describe.skipIf(!hasShared)("the real dahu data", () => {
  let history: History;
  beforeAll(async () => {
    const { measurements, ...logs } = dahu;
    history = await readHistory(measurements, logs);
  });

  describe.each(Object.entries(METRICS))("%s", (name, metric) => {
    it.each([1, 5])("matches SciPy on every row with a window of %d", (window) => {
      const rows = detect(history, { metric, window }).rows();
      const expected = expectedRows(`${name}-window${window}`);
      expect([rows.length, expected.length]).toEqual([13_540, 13_540]);
      expect(mismatches(rows, expected).slice(0, 10)).toEqual([]);
    });
  });
});
