import fc from "fast-check";
import { expect, test } from "vitest";
import { expandHostlist } from "../../kernel-lib/src/core/hostlist";
import { countedReads, mutationsOf } from "../support/mutations";

test.each([
  ["n[8-10]", "n8 n9 n10"],
  ["n[008-010]x", "n008x n009x n010x"],
  ["r[0-1]_n[01-02,09],login1", "r0_n01 r0_n02 r0_n09 r1_n01 r1_n02 r1_n09 login1"],
  ["a, b c", "a b c"],
])("expands %s", (hostlist, names) => {
  expect(expandHostlist(hostlist)).toEqual(names.split(" "));
});

test.each([
  ["n[0-999999999]", "limit of 1,000,000"],
  ["a[1-1000]b[1-1000]c[1-2]", "limit of 1,000,000"],
  [`${"n".repeat(300)}[1-9]`, "limit of 255 characters"],
  ["n[1-3", "without its pair"],
  ["n[3-1]", "runs backwards"],
  ["n[a]", "where a number"],
])("refuses %s", (hostlist, cause) => {
  expect(() => expandHostlist(hostlist)).toThrow(cause);
});

test("a damaged hostlist gives plain names or our own error", () => {
  const damaged = mutationsOf(["r[0-3]_n[01-04,09],login1"], [..."[],- 09é", "99999999"]);
  const reads = countedReads();
  fc.assert(
    fc.property(damaged, (hostlist) => {
      const names = reads.unlessRefused(() => expandHostlist(hostlist)) ?? [];
      expect(names.filter((name) => !/^[^[\],\s]+$/.test(name))).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(reads.share()).toBeGreaterThan(0.1);
});
