import { expect, test } from "vitest";
import { readText, withValues } from "../../fleet/history/read-text";

function read(cells: string[]) {
  const { length, warnings } = readText(withValues(cells).trimEnd());
  return { length, warnings };
}

test("a number that has lost its decimals and more is left out", () => {
  expect(read(["1001.223", "995.05", "1010.7", "10"])).toEqual({
    length: 3,
    warnings: [expect.stringMatching(/line 5.*has no end.*left out/)],
  });
});

test.each([
  [["1001", "1002", "1003", "100"]],
  [["1001.2", "1002.5", "1003.1", "500"]],
  [["0.0012", "0.00135", "0.0011", "0.0"]],
  [["1001", "10"]],
])("the end of %j is kept, with a warning", (cells) => {
  expect(read(cells)).toEqual({
    length: cells.length,
    warnings: [expect.stringMatching(/has no end.*may be cut short/)],
  });
});

test.each([[["1001.223", "1007.426", "1003.416", "1010.7"]], [["100", "101", "102", "150"]]])(
  "%j merely lacks its line break",
  (cells) => expect(read(cells)).toEqual({ length: 4, warnings: [] }),
);
