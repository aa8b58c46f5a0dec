import fc from "fast-check";
import { expect, test } from "vitest";
import { FleetlensError } from "../../../kernel-lib/src/core/error";
import { isBoxfish, readBoxfishRun } from "../../../kernel-lib/src/network/counters/boxfish";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import { mutationsOf } from "../../support/mutations";
import { fileOf, SAMPLES } from "../../support/topologies";

const table = (columns: string, ...rows: string[]) => {
  const header = columns.split(" ").map((name) => `- [${name}, int32]`);
  return ["---", "key: demo", "---", ...header, "...", ...rows, ""].join("\n");
};

const FILES = {
  meta: `---
hardware: { network: torus, coords: [x, y], dim: { x: 2, y: 1 } }
---
{ filetype: table, filename: nodes, type: NODE, field: id }
---
{ filetype: table, filename: links, type: LINK, field: id }
`,
  nodes: table("id x y region adds", "7 1 0 4 10", "7 1 0 4 -5", "3 0 0 4 20", "3 0 0 4 21"),
  links: table(
    "id sx sy tx ty packets",
    ...["0 0 0 1 0 1", "1 0 0 1 0 2", "2 1 0 0 0 3", "3 1 0 0 0 4"],
    ...["0 0 0 1 0 -1", "1 0 0 1 0 6", "2 1 0 0 0 7", "3 1 0 0 0 8"],
  ),
};
type Name = keyof typeof FILES;

function read(changes: Partial<typeof FILES> = {}) {
  const files = new Map(Object.entries({ ...FILES, ...changes }));
  const open = async (name: string) => fileOf(files.get(name) ?? "", name);
  return readBoxfishRun(fileOf(changes.meta ?? FILES.meta, "meta"), open);
}

test("only a meta file is a run", () => {
  const texts = [FILES.meta, FILES.nodes, SAMPLES.yaml, "\0\0\0\0"];
  expect(texts.map((text) => isBoxfish(fileOf(text).bytes))).toEqual([true, false, false, false]);
});

test("frames go by order, and a node's packets are the sum over its ports", async () => {
  const { frames } = await read();
  expect(frames.map(({ label }) => label)).toEqual(["Region 4", "Region 4"]);
  const [packets, adds] = frames[0].counters;
  expect(packets.links?.values).toEqual(Float64Array.of(1, 2, 3, 4));
  expect(packets.nodes.values).toEqual(Float64Array.of(3, 7));
  expect(adds.nodes.values).toEqual(Float64Array.of(20, 10));
});

test("a negative count is an overflow, and so is the sum that has it", async () => {
  const { counters, notes } = (await read()).frames[1];
  expect(counters.map(({ nodes }) => nodes)).toEqual([
    { values: Float64Array.of(NaN, 15), gaps: Uint8Array.of(Gap.overflow, 0) },
    { values: Float64Array.of(21, NaN), gaps: Uint8Array.of(0, Gap.overflow) },
  ]);
  expect(notes).toHaveLength(2);
});

test.each<[Name, string, string, RegExp]>([
  ["meta", "filename: nodes", "filename: ../nodes", /meta, line 4: .*file in this folder/],
  ["meta", "x: 2", "x: 2000000", /meta, line 2: .*limit of 1,000,000 nodes/],
  ["meta", ", y: 1", "", /no size for the axis "y"/],
  ["nodes", "4 21", "4", /nodes, line 13: This row has 4 values for 5 columns/],
  ["nodes", "4 21", "4 2x", /line 13, column "adds": "2x" is not a number/],
  ["nodes", "3 0 0 4 21\n", "", /line 12: .*1 row.*cut short/],
  ["nodes", "4 21", "5 21", /line 13: This row is of region 5/],
  ["nodes", "7 1 0 4 10", "7 2 0 4 10", /line 10: 2,0 is outside the 2×1 machine/],
  ["links", "0 0 0 1 0 1", "0 0 0 0 0 1", /links, line 11: .*not neighbours/],
])("%s with %j as %j is refused", async (name, good, bad, message) => {
  await expect(read({ [name]: FILES[name].replace(good, bad) })).rejects.toThrow(message);
});

test.each(Object.entries(FILES))("a mutated %s file is read or refused", async (name, sample) => {
  const pieces = [..."\n [],:-019", "...", "---", "nan", "__proto__"];
  let accepted = 0;
  const property = fc.asyncProperty(mutationsOf([sample], pieces), async (text) => {
    const run = await read({ [name]: text }).catch((error) => {
      expect(error).toBeInstanceOf(FleetlensError);
    });
    if (run) accepted++;
    for (const { nodes } of run?.frames.flatMap(({ counters }) => counters) ?? []) {
      expect(nodes.values.length).toBe(run?.topology.nodes.length);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
  expect(accepted).toBeGreaterThan(20);
});
