import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { readHistory } from "../../../kernel-lib/src/io/fleet/read-history";
import { fleetlens } from "../../support/cli";
import { delimited, fileOf, WRITERS } from "../../support/table-files";

const day = (n: number) => new Date(Date.UTC(2025, 0, n));
const withNodes = (...nodes: string[]) =>
  readHistory(nodes.map((node, at) => ({ node, time: day(at + 1), speed: 10 + at })));

describe("a hostlist in the node column", () => {
  test("counts for each node, apart from the runs of other sizes", async () => {
    const history = await withNodes("cn[01-02]", "cn01", "cn02,cn01");
    const { values } = history.metrics[0];
    expect(
      history.series.map(({ node, cpu, start, end }) => [node, cpu, ...values.slice(start, end)]),
    ).toEqual([
      ["cn01", "0", 11],
      ["cn01", "2 nodes", 10, 12],
      ["cn02", "2 nodes", 10, 12],
    ]);
    expect(history.warnings).toEqual([expect.stringContaining("counts for each of them")]);
  });

  test.each(["a.b[0]", "rack1,slot2", "Smith, J", "1,2", "cn[001-100]"])(
    "%s stays one series",
    async (node) => {
      expect((await withNodes(node)).series.map((series) => series.node)).toEqual([node]);
    },
  );

  test.each([
    ["are of one run", 1, 0],
    ["keep coming back", 10, 1000],
  ])("has a series of its own where lists share a node and %s", async (_, days, pause) => {
    const rows = range(days).flatMap((at) =>
      ["cn1,cn2", "cn1,cn3"].map((node, pair) => {
        return { node, time: new Date(+day(at + 1) + pair * pause), latency: 1 + pair };
      }),
    );
    const { series, metrics } = await readHistory(rows);
    expect(series.map(({ node, cpu, start }) => [node, cpu, metrics[0].values[start]])).toEqual([
      ["cn1", "on cn1,cn2", 1],
      ["cn1", "on cn1,cn3", 2],
      ["cn2", "on cn1,cn2", 1],
      ["cn3", "on cn1,cn3", 2],
    ]);
  });

  test("is refused past the limit", async () => {
    await expect(withNodes("n[0-999999999]")).rejects.toThrow(/row 1.*limit/);
  });
});

describe("a column that says how a run ended", () => {
  const grid = (name: string, good: string, bad: string) => [
    ["node", "time", "speed", name],
    ...range(1, 41).map((at) => ["cn1", day(at), 100 + (at % 3), at > 37 ? bad : good]),
  ];

  test.each([
    ["status", "OK", "FAILED"],
    ["Result", "pass", "error: no device"],
    ["job_state", "COMPLETED", "Timed out"],
    ["exit_code", "0", "137"],
    ["ExitCode", "0:0", "0:9"],
    ["passed", "True", "False"],
    ["failed", "false", "true"],
  ])("%s keeps failed runs out of an all-clear", async (name, good, bad) => {
    const file = fileOf(delimited(grid(name, good, bad)));
    const { stdout } = await fleetlens(["check", file, "--metric", "speed"]);
    expect(stdout).toContain(`failed (${name} ${bad})`);
    expect((await fleetlens(["alerts", file, "--fail-on", "open"])).status).toBe(1);
  });

  test.each(Object.keys(WRITERS))("is understood in %s", async (format) => {
    const file = fileOf(await WRITERS[format](grid("status", "ok", "fail")));
    expect([...(await readHistory(file)).failed.slice(36)]).toEqual([0, 1, 1, 1]);
  });

  test.each(["Error free", "error: none"])("%s is no failure", async (text) => {
    const { failed } = await readHistory(fileOf(delimited(grid("status", text, "error: 5"))));
    expect([...failed.slice(36)]).toEqual([0, 1, 1, 1]);
  });

  test("is a metric if it holds numbers, and says nothing if it is ignored", async () => {
    const numbers = await readHistory(fileOf(delimited(grid("result", "1.5", "2"))));
    expect([numbers.metrics[1].values[0], numbers.failed]).toEqual([1.5, undefined]);
    const file = fileOf(delimited(grid("status", "ok", "fail")));
    expect((await readHistory(file, { ignoreColumns: ["status"] })).failed).toBeUndefined();
  });
});
