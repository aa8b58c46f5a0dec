import { expect, test } from "vitest";
import { toCsv, toCsvLine } from "../../../kernel-lib/src/core/table/write-csv";

test("writes arrays and objects, with absent values as empty cells", () => {
  const rows = [['a "b", c', NaN], { y: true, x: null }];
  expect(toCsv(["x", "y"], rows)).toBe('x,y\n"a ""b"", c",\n,true\n');
});

test("disarms formulas but leaves negative numbers alone", () => {
  expect(toCsvLine(["=1+1", "@A1", " +x", "-1+2", "-1.5e-3", -2])).toBe(
    "'=1+1,'@A1,' +x,'-1+2,-1.5e-3,-2\n",
  );
});
