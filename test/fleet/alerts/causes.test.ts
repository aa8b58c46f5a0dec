import { describe, expect, it } from "vitest";
import { alerts, historyFromRows } from "../../../kernel-lib/src";
import { flaggedOn, nightlyFleet, nightlyRows, story, times } from "../../support/nightly-fleet";

const told = (factor: Parameters<typeof times>[0], shape = {}) =>
  alerts(nightlyFleet({ nights: 90, ...shape, logged: times(factor) }));
const opened = (found) => found.events.filter(({ type }) => type === "opened");

describe("one cause is one alert", () => {
  it("for a chassis, which is placed if a site is given", () => {
    const logged = times((node, index) => (node >> 2 === 1 && index >= 30 ? 0.9 : 1));
    const site = Array.from({ length: 16 }, (_, node) => ({
      node: `n${`${node}`.padStart(2, "0")}`,
      chassis: node >> 2,
    }));
    const found = alerts(nightlyFleet({ cpus: 2, hours: 4, logged }), { site });
    expect(story(found)).toEqual(["opened 31 4"]);
    expect(found.open[0].place).toBe("all 4 nodes of chassis 1, and no others");
    expect(found.open[0].series).toHaveLength(8);
  });

  it("for the metrics of one node, among them one that improves with the fault", () => {
    const rows = nightlyRows({
      logged: times((node, index) => (node === 3 && index >= 30 ? 0.8 : 1)),
    }).map((row) => ({
      ...row,
      runtime: 1e5 / row.gflops,
      temperature: row.gflops / 15,
    }));
    const found = alerts(historyFromRows(rows));
    expect(story(found)).toEqual(["opened 31 n03"]);
    expect(found.open[0].metrics.map(({ name }) => name).at(-1)).toBe("temperature");
    expect(found.open[0].metrics).toHaveLength(3);
  });

  it.each([
    ["in halves", (node) => (node < 20 ? 20 : 35)],
    ["that begins with most nodes", (node) => (node < 28 ? 20 : 35)],
    ["that leaves a few for later", (node) => (node < 36 ? 20 : 35)],
    ["rack by rack", (node) => 20 + 10 * Math.floor(node / 10)],
    ["node by node", (node) => 20 + node],
  ])("for a rolling upgrade %s", (_, nightOf) => {
    const found = told((node, index) => (index >= nightOf(node) ? 0.85 : 1), { nodes: 40 });
    expect(opened(found)).toHaveLength(1);
    const upgraded = Array.from({ length: 40 }, (_, node) => node).filter(
      (node) => nightOf(node) < 33,
    );
    expect(flaggedOn(found, 33)).toHaveLength(upgraded.length);
    expect(found.open).toMatchObject([{ wholeCluster: true, nodes: { length: 40 } }]);
    expect(found.open[0].metrics[0].percent).toBeCloseTo(-15, -0.3);
  });

  it("but not for two nodes that break weeks apart", () => {
    const found = told((node, index) =>
      (node === 3 && index >= 30) || (node === 11 && index >= 50) ? 0.9 : 1,
    );
    expect(story(found)).toEqual(["opened 31 n03", "opened 51 n11"]);
  });
});

describe("a change of the whole fleet", () => {
  it("opens once, and is resolved when it is undone", () => {
    expect(story(told((_, index) => (index >= 30 && index < 60 ? 0.9 : 1)))).toEqual([
      "opened 31 16",
      "resolved 64 16",
    ]);
  });

  it.each([16, 6])("stays open on %i nodes that have only got less bad", (nodes) => {
    const found = told((node, index) =>
      node >= nodes || index < 30 ? 1 : index < 60 ? 0.8 : 0.95,
    );
    expect(story(found)).toEqual([`opened 31 ${nodes}`]);
  });

  it("is not laid on a node that was away from before it until after its undoing", () => {
    const runs = (node: number, index: number) => node !== 3 || index % 30 === 0;
    expect(story(told((_, index) => (index >= 35 && index < 45 ? 0.8 : 1), { runs }))).toEqual([
      "opened 36 15",
      "resolved 49 15",
    ]);
  });

  it("is a fault if it loses an improvement of long standing", () => {
    const found = told((_, index) => (index >= 30 && index < 150 ? 1.2 : 1), { nights: 170 });
    expect(found.open).toMatchObject([{ severity: "fault", wholeCluster: true }]);
  });

  it("frees only the nodes that are rolled back", () => {
    const found = told((node, index) => (index >= 30 && (index < 60 || node < 8) ? 0.9 : 1));
    expect(story(found)).toEqual(["opened 31 16", "resolved 64 8"]);
    expect(found.open).toMatchObject([{ wholeCluster: false, nodes: { length: 8 } }]);
  });

  it("is found, and held, where one node's noise would hide it", () => {
    const found = told((_, index) => (index >= 30 ? 0.96 : 1), { nodes: 64, noise: 0.02 });
    expect(found.events).toHaveLength(1);
    expect(flaggedOn(found, 36)).toHaveLength(64);
  });

  it("is one alert though it differs from node to node", () => {
    expect(
      story(told((node, index) => (index >= 30 ? 0.85 - (node % 8) / 70 : 1), { nodes: 32 })),
    ).toEqual(["opened 31 32"]);
  });

  it("does not hide a node's own fault of the same size, or a second change", () => {
    const fleet = (index: number) => (index >= 30 ? 0.9 : 1);
    const node = told((one, index) => fleet(index) * (one === 3 && index >= 50 ? 0.9 : 1));
    expect(story(node)).toEqual(["opened 31 16", "opened 51 n03"]);
    const twice = told((_, index) => fleet(index) * fleet(index - 30));
    expect(story(twice)).toEqual(["opened 31 16", "opened 61 16"]);
  });

  it("does not hide a fault behind an improvement, which may itself be undone", () => {
    const fleet = (index: number) => (index >= 30 ? 1.3 : 1);
    const node = told((one, index) => fleet(index) * (one === 3 && index >= 50 ? 0.9 : 1));
    expect(flaggedOn(node, 51)).toEqual(["n03"]);
    expect(
      flaggedOn(
        told((_, index) => fleet(index) * (index >= 50 ? 0.9 : 1)),
        51,
      ),
    ).toHaveLength(16);
    expect(story(told((_, index) => fleet(index) / fleet(index - 20)))).toEqual([
      "opened 31 16",
      "resolved 54 16",
    ]);
  });

  it("keeps a node whose earlier fault is repaired meanwhile", () => {
    const found = told(
      (node, index) =>
        (index >= 40 ? 0.9 : 1) * (node === 3 && index >= 20 && index < 60 ? 0.9 : 1),
    );
    expect(story(found)).toEqual(["opened 21 n03", "opened 41 16", "resolved 64 n03"]);
    expect(found.open[0].nodes).toHaveLength(16);
  });

  it("may be a change of unit, after which a fault still shows", () => {
    const logged = (value, node, index) =>
      index < 30 ? Math.round(value) : (value / 1000) * (node === 3 && index >= 50 ? 0.8 : 1);
    const found = alerts(nightlyFleet({ logged }));
    expect(story(found)).toEqual(["opened 30 16", "opened 51 n03"]);
    expect(found.open[1].reason).toContain("looks like a change of unit");
  });

  it("may be a drift, past what seasons do", () => {
    const found = told((_, index) => 1 - Math.max(0, index - 50) / 1000, { nights: 300 });
    expect(found.events).toHaveLength(1);
    expect(found.open).toMatchObject([{ kind: "drift", wholeCluster: true }]);
    expect(found.open[0].metrics[0].percent).toBeCloseTo(-25, -0.5);
  });

  it("may come and go, but one bad night is none", () => {
    expect(told((_, index) => (index > 40 && index % 4 === 0 ? 0.8 : 1)).open).toMatchObject([
      { kind: "intermittent", wholeCluster: true },
    ]);
    expect(told((_, index) => (index === 40 ? 0.8 : 1)).events).toEqual([]);
  });

  it("is found with runs at random times, and in a cluster of four", () => {
    const drop = (_, index) => (index >= 60 ? 0.9 : 1);
    const random = told(drop, {
      nodes: 32,
      hours: 24,
      runs: (_node, _index, draw) => draw() < 0.4,
    });
    expect(opened(random)).toHaveLength(1);
    expect(flaggedOn(random, 80)).toHaveLength(32);
    expect(story(told(drop, { nodes: 4 }))).toEqual(["opened 61 4"]);
  });
});
