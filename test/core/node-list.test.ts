import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatNodeList, parseNameList, parseNodeList } from "../../kernel-lib/src/core/node-list";
import { projectRoot } from "../support/shared";

const among =
  (...names) =>
  (name) =>
    names.includes(name);

test.each([
  ["13-16", "13 14 15 16"],
  ["13 – 15", "13 14 15"],
  ["08-10", "08 09 10"],
  ["7/3; 5, 1 2", "7 3 5 1 2"],
  ["n[1-2,9], 13-14/login", "n1 n2 n9 13 14 login"],
  ["dahu–13", "dahu-13"],
  ["", ""],
])("%j names %j", (list, names) => {
  expect(parseNodeList(list).join(" ")).toBe(names);
});

test.each([
  ["1-2", ["1-2"], ["1-2"]],
  ["1-2, 4-5", ["1-2"], ["1-2", "4", "5"]],
  ["login node/x", ["login node"], ["login node", "x"]],
  ["gpu[0/x", ["gpu[0"], ["gpu[0", "x"]],
  ["r1/n[1-2]", ["r1/n1", "r1/n2"], ["r1/n1", "r1/n2"]],
  ["/a/b", ["a", "b", "a/b"], ["a", "b"]],
  ['"a b", "say ""x"""/c', [], ["a b", 'say "x"', "c"]],
])("in %j, known and quoted names stand as they are", (list, known, names) => {
  expect(parseNodeList(list, among(...known))).toEqual(names);
});

test("a malformed or huge list is refused with its place", () => {
  const place = { file: "log.csv", line: 3 };
  expect(() => parseNodeList("n[1-", undefined, place)).toThrow(
    /log.csv, line 3.*without its pair/,
  );
  expect(() => parseNodeList(`"${"n".repeat(1e7)}"`)).toThrow(/longer than the limit/);
  expect(() => parseNodeList("16-13")).toThrow(/runs backwards/);
  expect(() => parseNodeList("1-600000/n[1-600000]")).toThrow(/more names than the limit/);
});

test("plain names are written plainly, and others in quotes", () => {
  expect(formatNodeList(["13", "dahu-14"])).toBe("13/dahu-14");
  expect(formatNodeList(["gpu[0", "1-2", "all", "=1"])).toBe('"gpu[0"/"1-2"/"all"/"=1"');
});

test("any names read back as written, by a reader that knows none of them", () => {
  const unit = fc.constantFrom(...'a1-–[]/;, "=*\t');
  const names = fc.array(fc.string({ unit, minLength: 1, maxLength: 6 }), { minLength: 1 });
  fc.assert(
    fc.property(names, (given) => {
      expect(parseNodeList(formatNodeList(given))).toEqual(given);
      expect(parseNameList(formatNodeList(given), among())).toEqual(given);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a huge name is refused too once V8 has stopped optimising regular expressions", () => {
  const built = JSON.stringify(join(projectRoot, "kernel-lib/dist/core/node-list.js"));
  const script = `require(${built}).parseNodeList("n".repeat(1e7))`;
  const { stderr } = spawnSync(process.execPath, ["--no-regexp-optimization", "-e", script]);
  expect(`${stderr}`).toContain("has a name longer than the limit of 255");
});
