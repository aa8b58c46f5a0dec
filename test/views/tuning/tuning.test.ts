import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { changeOf, formatChange } from "../../../kernel-lib/src/views/shared/trial-rows";
import { differenceFrame, shownDifference } from "../../../kernel-lib/src/views/tuning/compare";
import { openStudy } from "../../../kernel-lib/src/views/tuning/study-codec";
import { studyRows, trialLabel } from "../../../kernel-lib/src/views/tuning/study-view";
import { surface } from "../../support/small-fleet";

// A ring of four nodes, on which each rank sends 10 bytes to the next.
const saved = JSON.parse(readFileSync(path.join(__dirname, "../fixtures/tuning-v1.json"), "utf8"));

test("a saved panel opens, and its text has the table", () => {
  const { description } = drawStill(parsePayload(saved), surface);
  expect(description).toContain("not a prediction of run time");
  expect(description).toMatch(/^1 .* crossed +xy +1 +20 +1\.5 +60$/m);
  expect(description).toMatch(/^2 .* default +xy +1 +10 \(−50%\) +1 \(−33\.3%\) +40 \(−33\.3%\)$/m);
});

test("a given mapping is offered for any traffic, but only at its own ranks per node", () => {
  const study = openStudy(parsePayload(saved));
  const [first] = study.trials;
  const roomy = { ...first, pattern: "tree", ranksPerNode: 2 };
  expect(study.setupOf({ ...first, pattern: "tree" }, "crossed").mapping).toEqual(first.mapping);
  expect(study.mappingNames(roomy)).not.toContain("crossed");
  study.run(study.adopt(roomy, { name: "paired", nodeOf: Uint32Array.of(0, 0, 1, 1) }));
  expect(study.mappingNames(roomy)).toContain("paired");
  expect(study.mappingNames(first)).not.toContain("paired");
  expect(study.trials.map((_, index) => study.baselineOf(index))).toEqual([0, 0, 2]);
});

test("a mapping that fills no node to the limit is listed with what it uses", () => {
  const study = openStudy(parsePayload(saved));
  const index = study.run({ ...study.trials[0], ranksPerNode: 4 });
  expect(studyRows(study)[index].settings.at(-1)).toBe("1 (4 allowed)");
  expect(trialLabel(study, index)).toContain("1 (4 allowed) per node");
});

test("a difference keeps gaps, and leaves out counters of another unit", () => {
  const counter = (name, unit, nodes, links) => ({
    name,
    unit,
    nodes: { values: Float64Array.from(nodes) },
    links: { values: Float64Array.from(links) },
  });
  const frame = differenceFrame(
    { counters: [counter("a", "B", [10, NaN], [5, 1]), counter("b", "B", [1, 1], [1, 1])] },
    { counters: [counter("a", "B", [2, 3], [2, 2]), counter("b", "s", [1, 1], [1, 1])] },
  );
  expect(frame.counters).toMatchObject([counter("a", "B", [-8, NaN], [-3, 1])]);
  expect(shownDifference(frame, "a")).toMatchObject({
    nodes: { low: -8, high: 8 },
    links: { low: -3, high: 3 },
  });
});

test.each([
  [1, 3, "−66.7%"],
  [21, 20, "+5%"],
  [0.1 + 0.2, 0.3, "±0%"],
  [0, 0, "±0%"],
  [1, 0, ""],
  [NaN, 1, ""],
])("%d against %d is %j", (value, baseline, text) => {
  expect(formatChange(changeOf(value, baseline))).toBe(text);
});
