import { beforeAll, describe, expect, it } from "vitest";
import { alerts, readHistory, type Alerts, type History } from "../../../kernel-lib/src";
import { dahu, hasShared } from "../../support/shared";

const endOf = (day: string) => new Date(`${day}T23:59:59Z`);

// What an operator should have been told is model-labelled, beside the logs that the data's author kept.
describe.skipIf(!hasShared)("the alerts of dahu, with no logs", () => {
  let history: History;
  let found: Alerts;
  beforeAll(async () => {
    history = await readHistory(dahu.measurements);
    found = alerts(history, { metrics: ["mean_frequency", "mean_temperature"] });
  });
  const faults = ({ open, resolved }: Alerts) =>
    [...open, ...resolved].filter(({ severity }) => severity === "fault");
  const only = (metric: string, day: string) => {
    const those = faults(found).filter(
      ({ since, metrics }) => since.toISOString().startsWith(day) && metrics[0]?.name === metric,
    );
    expect(those).toHaveLength(1);
    return those[0];
  };

  it("has the chassis that was hot from the first night", () => {
    const { nodes, opened, resolved, metrics } = only("mean_temperature", "2019-11-25");
    expect(nodes).toEqual(["13", "14", "15", "16"]);
    expect(metrics[0].change).toBeCloseTo(20, -0.7);
    expect(+opened).toBeLessThan(+endOf("2019-11-26"));
    expect(+resolved).toBeGreaterThan(+endOf("2019-11-26"));
    expect(+resolved).toBeLessThan(+endOf("2019-12-15"));
  });

  it("has node 26, for as long as it was slow", () => {
    const { nodes, opened, resolved, metrics } = only("mean_frequency", "2020-04-02");
    expect(nodes).toEqual(["26"]);
    expect(metrics[0].percent).toBeCloseTo(-6.6, 0);
    expect(+opened).toBeLessThan(+endOf("2020-04-10"));
    expect(+resolved).toBeGreaterThan(+endOf("2020-05-15"));
    expect(+resolved).toBeLessThan(+endOf("2020-06-15"));
  });

  it("has the drops of nodes 29 to 32 in at most three alerts", () => {
    const drops = faults(found).filter(
      ({ nodes, opened, wholeCluster }) =>
        !wholeCluster && opened > endOf("2020-11-08") && nodes.some((node) => +node >= 29),
    );
    expect(drops.length).toBeLessThanOrEqual(3);
    expect(new Set(drops.flatMap(({ nodes }) => nodes))).toEqual(new Set(["29", "30", "31", "32"]));
    const told = found.events.filter(
      ({ alert, time }) => time < endOf("2020-11-25") && drops.some((drop) => drop.alert === alert),
    );
    // Node 30 was away.
    expect(told.flatMap(({ nodes }) => nodes).sort()).toEqual(["29", "31", "32"]);
  });

  it("has the upgrade as one alert that is still open", () => {
    const { wholeCluster, opened, resolved, metrics } = only("mean_frequency", "2021-03-01");
    expect([wholeCluster, resolved]).toEqual([true, null]);
    expect(metrics[0].percent).toBeCloseTo(-21, -0.3);
    expect(+opened).toBeLessThan(+endOf("2021-03-02"));
    expect(faults(found).filter((alert) => alert.opened > endOf("2021-02-28"))).toHaveLength(1);
  });

  it("has at most 15 faults, and at most 25 with every metric", () => {
    expect(faults(found).length).toBeLessThanOrEqual(15);
    expect(faults(alerts(history)).length).toBeLessThanOrEqual(25);
  });
});
