import { Command } from "commander";
import { expect, test } from "vitest";
import { addReadFlags, readOptionsFrom } from "../../kernel-lib/src/cli/read-flags";

function parse(line: string) {
  const command = addReadFlags(new Command().exitOverride().configureOutput({ writeErr() {} }));
  return readOptionsFrom(command.parse(line.split(" "), { from: "user" }).opts());
}

test("flags become the options of readHistory, and those for lists may be repeated", () => {
  expect(
    parse(
      "--changelog a --changelog b --outliers o --column node=m --column time=t=0 --unit p=W " +
        "--ignore-column i --default-cluster c --time-zone UTC --date-order dmy " +
        "--decimal-mark , --skip-bad-rows --synthetic --timeout-seconds 5 " +
        "--series gpu,disk --better p=lower --verbose",
    ),
  ).toEqual({
    changelog: ["a", "b"],
    outliers: ["o"],
    columns: { node: "m", time: "t=0" },
    units: { p: "W" },
    ignoreColumns: ["i"],
    defaultCluster: "c",
    timeZone: "UTC",
    dateOrder: "dmy",
    decimalMark: ",",
    skipBadRows: true,
    synthetic: true,
    timeoutSeconds: 5,
    series: ["gpu", "disk"],
    better: { p: "lower" },
    verbose: true,
  });
});

test("a pair needs its equals sign", () => {
  expect(() => parse("--column node")).toThrow('It needs a name, "=" and a value');
});
