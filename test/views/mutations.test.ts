// A notebook may come from anyone: whatever its outputs hold, they are drawn or refused.
import fc from "fast-check";
import { expect, test } from "vitest";
import { chart, detect, overview } from "../../kernel-lib/src";
import { toSvg } from "../../kernel-lib/src/io/picture";
import { drawStill, KIND_NAMES, parsePayload } from "../../kernel-lib/src/views/registry";
import { pack, unpack } from "../../kernel-lib/src/views/shared/pack";
import { mutatedPayloads } from "../support/mutated-payloads";
import { unlessRefused } from "../support/mutations";
import { formatFixtures, savedPayloads } from "../support/saved-payloads";
import { smallFleet, surface } from "../support/small-fleet";

const payloads = [...Object.values(savedPayloads), ...formatFixtures];
const draw = (payload) => drawStill(parsePayload(JSON.parse(JSON.stringify(payload))), surface);

// Vega takes ten times as long as we do, so only one drawing in so many goes on to SVG.
const RENDERED_ONE_IN = 20;
const LEAST_SHARE_DRAWN = 0.2;
// More for the kinds with many fields, and fewer for those that are slow to draw.
const RUNS = { lesson: 60, triage: 200, diagnostics: 200, network: 1500, tuning: 1500 };

test.each(KIND_NAMES)(
  "a mutated %s is drawn, or gives our own error",
  { tags: "long" },
  async (kind) => {
    const mutations = mutatedPayloads(payloads.filter((payload) => payload.kind === kind));
    const numRuns = RUNS[kind] ?? 350;
    let drawn = 0;
    const property = fc.asyncProperty(mutations, async ({ payload }) => {
      const drawing = unlessRefused(() => draw(payload));
      if (drawing && ++drawn % RENDERED_ONE_IN === 0) expect(await toSvg(drawing)).toMatch(/^<svg/);
    });
    await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
    // A lesson has only a name, and is drawn only if that becomes another lesson's.
    expect(drawn / numRuns).toBeGreaterThan(kind === "lesson" ? 0.1 : LEAST_SHARE_DRAWN);
  },
);

test("a payload that claims another kind is refused, unless it has all that the other needs", () => {
  const accepted = payloads.flatMap((payload) =>
    KIND_NAMES.filter((kind) => kind !== payload.kind)
      .filter((kind) => unlessRefused(() => parsePayload({ ...payload, kind })))
      .map((kind) => ({ ...payload, kind })),
  );
  for (const payload of accepted) unlessRefused(() => draw(payload));
  expect(new Set(accepted.map(({ kind }) => kind))).toEqual(
    new Set(["overview", "evolution", "explanation"]),
  );
});

test.each(["if", "constructor"])("a chart's column may be named %s", async (name) => {
  const rows = [1, 2].map((value) => ({ [name]: value, other: value }));
  const { payload } = chart(rows, { mark: "point", x: name, y: "other", title: name });
  expect((await toSvg(draw(payload))).split(`>${name}</text>`)).toHaveLength(3);
});

test("a time at the end of the calendar is refused, since its axis would never be drawn", () => {
  const { payload } = overview(detect(smallFleet(), { metric: "temperature" }));
  const history = unpack(payload.history);
  const late = pack({ ...history, time: history.time.map(() => 8.64e15) });
  expect(() => draw({ ...payload, history: late })).toThrow("off the calendar");
  const points = pack([[8.64e15, 1, ""]]);
  const x = { title: "time", type: "time" };
  expect(() => draw({ ...savedPayloads["line chart"], x, points })).toThrow("off the calendar");
});

test("an output with no metric, or with an endless window, is refused", () => {
  const { triage, diagnostics } = savedPayloads;
  const history = pack({ ...unpack(triage.history), metrics: [] });
  expect(() => draw({ ...triage, history })).toThrow("damaged");
  const settings = { ...diagnostics.settings, window: Number.MAX_VALUE };
  expect(() => draw({ ...diagnostics, settings })).toThrow("damaged");
});
