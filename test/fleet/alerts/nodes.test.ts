import { describe, expect, it } from "vitest";
import { alerts, describeAlert, historyFromRows } from "../../../kernel-lib/src";
import {
  flaggedOn,
  night,
  nightlyFleet,
  nightlyRows,
  nightOf,
  story,
  times,
} from "../../support/nightly-fleet";

/** Node 3 is off by a factor that depends on the night. */
const node3 = (factor: (night: number, random: () => number) => number) =>
  times((node, index, random) => (node === 3 ? factor(index, random) : 1));

describe("a step", () => {
  it("opens on its second night, with its size and start, and stays open", () => {
    const found = alerts(
      nightlyFleet({ nights: 300, logged: node3((index) => (index < 30 ? 1 : 0.9)) }),
    );
    expect(story(found)).toEqual(["opened 31 n03"]);
    const [alert] = found.open;
    expect(alert).toMatchObject({ severity: "fault", kind: "step", since: new Date(night(30)) });
    expect(alert.metrics[0].percent).toBeCloseTo(-10, -0.3);
    expect(alert.metrics[0].change).toBeCloseTo(-100, -1.3);
    expect(alert.series[0].expected).toBeCloseTo(1000, -1.5);
    expect(describeAlert(alert)).toMatch(
      /^node n03: gflops down .* Gflop\/s \(.*%\), since 2024-01-31$/,
    );
    expect(alert.reason).toMatch(/^On node n03 gflops was beyond its noise in its last 2 runs: /);
  });

  it("opens at once for half speed, but not for one run that is a fifth slow", () => {
    const last = (factor: number) =>
      alerts(nightlyFleet({ logged: node3((index) => (index < 59 ? 1 : factor)) }));
    expect(story(last(0.5))).toEqual(["opened 59 n03"]);
    expect(story(last(0.8))).toEqual([]);
    expect(last(0.8).notes).toEqual([expect.stringContaining("far off on node n03")]);
  });

  it("is resolved by five good runs, and not by getting less bad", () => {
    const after = (factor: number) =>
      alerts(
        nightlyFleet({
          nights: 90,
          logged: node3((index) => (index < 30 ? 1 : index < 50 ? 0.7 : factor)),
        }),
      );
    expect(story(after(1))).toEqual(["opened 31 n03", "resolved 54 n03"]);
    expect(after(1).resolved[0].metrics[0].percent).toBeCloseTo(-30, -0.3);
    expect(story(after(0.92))).toEqual(["opened 31 n03"]);
    expect(after(0.92).open[0].metrics[0].percent).toBeCloseTo(-8, -0.3);
  });

  it("is news again when it gets much worse", () => {
    const logged = node3((index) => (index < 30 ? 1 : index < 50 ? 0.95 : 0.5));
    expect(story(alerts(nightlyFleet({ logged })))).toEqual(["opened 31 n03", "opened 51 n03"]);
  });

  it("is found in a single series, and from the second night of a fleet", () => {
    const single = nightlyFleet({ nodes: 1, logged: times((_, index) => (index < 30 ? 1 : 0.9)) });
    expect(flaggedOn(alerts(single), 32)).toEqual(["n00"]);
    const early = nightlyFleet({ nights: 4, logged: node3((index) => (index < 1 ? 1 : 0.9)) });
    expect(flaggedOn(alerts(early), 3)).toEqual(["n03"]);
  });

  it("is found in noise with a slow mode that is nearly as far out", () => {
    const logged = times(
      (node, index, random) => (random() < 0.1 ? 0.85 : 1) * (node === 3 && index >= 60 ? 0.8 : 1),
    );
    const found = alerts(nightlyFleet({ nodes: 32, nights: 120, logged }));
    expect([flaggedOn(found, 59), flaggedOn(found, 66), flaggedOn(found, 119)]).toEqual([
      [],
      ["n03"],
      ["n03"],
    ]);
  });
});

describe("slower faults", () => {
  it("finds a drift that never makes a step", () => {
    const found = alerts(
      nightlyFleet({ nights: 200, logged: node3((index) => 1 - Math.max(0, index - 60) / 1000) }),
    );
    expect(found.events).toHaveLength(1);
    expect(nightOf(found.open[0].opened)).toBeLessThan(100);
    expect(found.open[0].kind).toBe("drift");
    expect(found.open[0].metrics[0].percent).toBeCloseTo(-14, -0.3);
  });

  it.each([1, 2, 3])("keeps one alert for a fault that comes and goes (seed %i)", (seed) => {
    const logged = node3((index, random) =>
      index >= 30 && index < 110 && random() < 0.35 ? 0.85 : 1,
    );
    const found = alerts(nightlyFleet({ seed, nights: 150, logged }));
    expect(found.events.map(({ type }) => type)).toEqual(["opened", "resolved"]);
    expect(found.resolved[0].kind).toBe("intermittent");
    expect(flaggedOn(found, 109)).toEqual(["n03"]);
  });

  it("calls noise that has grown a fault", () => {
    const logged = node3((index, random) => (index < 80 ? 1 : 1 + 0.08 * (random() - 0.5)));
    const found = alerts(nightlyFleet({ nights: 200, logged }));
    expect(found.open).toMatchObject([{ severity: "fault", kind: "intermittent", nodes: ["n03"] }]);
    expect(found.events).toHaveLength(1);
  });
});

describe("what matters", () => {
  const gain = (factor: number, metric?: string) =>
    nightlyFleet({ metric, logged: node3((index) => (index < 30 ? 1 : factor)) });

  it("takes an improvement for a notice, by the metric's name or by `better`", () => {
    expect(alerts(gain(1.1)).open).toMatchObject([{ severity: "notice" }]);
    expect(alerts(gain(1.1, "latency")).open).toMatchObject([{ severity: "fault" }]);
    expect(alerts(gain(1.1), { better: { gflops: "lower" } }).open).toMatchObject([
      { severity: "fault" },
    ]);
  });

  it("counts either way if none is known to be better, and says so", () => {
    const [alert] = alerts(gain(1.1, "result")).open;
    expect(alert.severity).toBe("fault");
    expect(alert.reason).toContain("not known which way is better");
  });

  it("still finds a fault on a node that had improved", () => {
    const logged = node3((index) => (index < 20 ? 1 : index < 40 ? 1.1 : 0.9));
    expect(flaggedOn(alerts(nightlyFleet({ logged })), 42)).toEqual(["n03"]);
  });

  it("ignores less than the least change, which can be set as a share or an amount", () => {
    expect(alerts(gain(0.98)).events).toEqual([]);
    expect(alerts(gain(0.98), { leastChange: { gflops: "1%" } }).open).toHaveLength(1);
    expect(alerts(gain(0.9), { leastChange: { gflops: 150 } }).events).toEqual([]);
    expect(alerts(gain(0.9), { leastChange: { gflops: 50 } }).open).toHaveLength(1);
  });

  it("needs 5 degrees of a temperature", () => {
    const hotter = (degrees: number) =>
      nightlyFleet({
        metric: "temperature",
        level: 60,
        logged: (value, node, index) => value + (node === 3 && index >= 30 ? degrees : 0),
      });
    expect(alerts(hotter(4)).events).toEqual([]);
    expect(alerts(hotter(7)).open[0].metrics[0].change).toBeCloseTo(7, 0);
  });

  it("finds a lasting change of one step in readings that never flicker", () => {
    const logged = (_value, node, index) => (node === 3 && index >= 30 ? 2.3 : 2.4);
    expect(alerts(nightlyFleet({ metric: "frequency", logged })).open).toMatchObject([
      { kind: "step", nodes: ["n03"] },
    ]);
  });

  it("does not hold a node to one odd first run", () => {
    expect(
      alerts(nightlyFleet({ logged: node3((index) => (index === 0 ? 1.3 : 1)) })).events,
    ).toEqual([]);
  });

  it("does not take a count of 0 errors for a failed run", () => {
    const logged = (_value, node, index, _cpu, random) =>
      node === 3 && index >= 30 ? 40 : Number(random() < 0.1);
    expect(alerts(nightlyFleet({ metric: "ecc_errors", logged })).open).toMatchObject([
      { kind: "step", nodes: ["n03"] },
    ]);
  });

  it.each([
    [{ leastChange: { gflops: "five" } }, /option leastChange takes a percentage/],
    [{ leastChange: { gflops: 0 } }, /above zero/],
    [{ leastChange: { glops: "5%" } }, /no metric "glops"/],
    [{ better: { gflops: "up" } }, /option better takes/],
    [{ site: "topology.conf" }, /option site takes a topology/],
    [{ windows: 5 }, /no option "windows"/],
  ])("refuses %j", (options, message) => {
    expect(() => alerts(gain(1), options)).toThrow(message);
  });
});

describe("nodes unlike their peers", () => {
  const firstNight = (nodes: number, factor: (node: number) => number) =>
    alerts(nightlyFleet({ nodes, nights: 1, logged: times(factor) })).open;

  it("are found on the first night, even among four", () => {
    expect(firstNight(64, (node) => (node === 3 ? 0.93 : 1))).toMatchObject([
      { kind: "unlike-peers", nodes: ["n03"] },
    ]);
    expect(firstNight(4, (node) => (node === 3 ? 0.7 : 1))).toMatchObject([{ nodes: ["n03"] }]);
    expect(firstNight(64, () => 1)).toEqual([]);
  });

  it("are one alert if they are a rack, and none if they are another generation", () => {
    expect(
      firstNight(64, (node) => (node < 20 ? 0.7 : 1)).map(({ nodes }) => nodes.length),
    ).toEqual([20]);
    expect(firstNight(64, (node) => (node < 28 ? 0.7 : 1))).toEqual([]);
    expect(firstNight(64, (node) => (node === 3 ? 0.55 : node < 28 ? 0.7 : 1))).toMatchObject([
      { nodes: ["n03"] },
    ]);
    const faster = nightlyFleet({ logged: times((node) => (node < 3 ? 1.3 : 1)) });
    expect(alerts(faster).open).toMatchObject([{ severity: "notice", nodes: { length: 3 } }]);
    expect(alerts(faster).open[0].metrics[0].percent).toBeCloseTo(30, -0.5);
  });

  it("stay one alert from the first night until they are repaired", () => {
    const found = alerts(
      nightlyFleet({ nights: 90, logged: node3((index) => (index < 60 ? 0.85 : 1)) }),
    );
    expect(story(found)).toEqual(["opened 0 n03", "resolved 64 n03"]);
  });

  it("are compared within a socket", () => {
    const logged = (value, _node, _index, cpu) => value * (cpu === 1 ? 0.8 : 1);
    expect(alerts(nightlyFleet({ cpus: 2, logged })).events).toEqual([]);
  });

  it("are found where each part is named by its serial number", () => {
    const rows = nightlyRows({ nights: 1, cpus: 2, logged: node3(() => 0.8) });
    const found = alerts(
      historyFromRows(rows.map((row) => ({ ...row, cpu: `${row.node}-${row.cpu}` }))),
    );
    expect(story(found)).toEqual(["opened 0 n03"]);
  });

  it("include a node that joins later, until it is back among them", () => {
    const runs = (node: number, index: number) => node !== 3 || index >= 30;
    const found = alerts(nightlyFleet({ runs, logged: node3((index) => (index < 45 ? 0.85 : 1)) }));
    expect(story(found)).toEqual(["opened 30 n03", "resolved 49 n03"]);
  });

  it("says so where there is nothing to compare with", () => {
    const found = alerts(
      nightlyFleet({ nodes: 2, nights: 1, logged: times((node) => (node ? 0.5 : 1)) }),
    );
    expect(found.clusters).toMatchObject([{ nodes: 2, judged: 0, interval: null }]);
    expect(found.notes[0]).toBe(
      "gflops has too few runs, and too few peers, to be judged on nodes n00, n01.",
    );
  });
});
