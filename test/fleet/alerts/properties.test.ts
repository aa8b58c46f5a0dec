import { randomLcg } from "d3-random";
import { describe, expect, it } from "vitest";
import { alerts, historyFromRows } from "../../../kernel-lib/src";
import {
  DAY,
  HEALTHY,
  night,
  nightlyFleet,
  nightlyRows,
  nodeName,
} from "../../support/nightly-fleet";

/** A fleet in which all sorts of things go wrong, at random. */
function troubledFleet(seed: number) {
  const random = randomLcg(seed * 104_729);
  const pick = <Item>(...items: Item[]) => items[Math.floor(random() * items.length)];
  const [nodes, hours, present] = [pick(1, 4, 12, 24), pick(0, 4, 24), pick(1, 0.95, 0.5)];
  const faults = Array.from({ length: 6 }, () => {
    const [node, first] = [Math.floor(random() * nodes), Math.floor(random() * 60)];
    const [width, length] = [pick(1, 1, 4, nodes), pick(1, 10, 40)];
    const isOn = (one: number, index: number) =>
      (one - node + nodes) % nodes < width && index >= first && index < first + length;
    return { isOn, factor: pick(0.5, 0.9, 1.1, 0, NaN, undefined), share: pick(1, 1, 0.4) };
  });
  const rows = nightlyRows({
    seed,
    nodes,
    hours,
    nights: 80,
    cpus: pick(1, 2),
    noise: pick(0.003, 0.02),
    runs: (node, index, draw) =>
      draw() < present &&
      !faults.some(({ isOn, factor }) => factor === undefined && isOn(node, index)),
    logged: (value, node, index, _cpu, draw) =>
      faults.reduce(
        (logged, { isOn, factor = 1, share }) =>
          isOn(node, index) && draw() < share ? logged * factor : logged,
        value,
      ),
  });
  const changelog = [pick("all", nodeName(0)), nodeName(nodes - 1)].map((node) => ({
    date: new Date(night(0) + Math.floor(random() * 80 * 24) * 3_600_000),
    cluster: "all",
    node,
  }));
  return { rows, changelog, random };
}

const SEEDS = Array.from({ length: 24 }, (_, index) => index + 1);

describe.each(SEEDS)("a troubled fleet (seed %i)", (seed) => {
  const { rows, changelog, random } = troubledFleet(seed);
  const until = (end: number) =>
    alerts(
      historyFromRows(
        rows.filter(({ time }) => time.getTime() < end),
        { changelog },
      ),
    );

  it("has the same earlier events when its history is cut", () => {
    const whole = until(Infinity).events;
    for (let cut = 0; cut < 4; cut++) {
      const end = night(8 + Math.floor(random() * 72));
      expect(until(end).events).toEqual(whole.filter(({ time }) => time.getTime() < end));
    }
  });

  it("has open just what its events leave open", () => {
    const { events, open, resolved } = until(Infinity);
    const nodesOf = new Map<string, Set<string>>();
    for (const { alert, type, nodes } of events) {
      expect(nodesOf.has(alert)).toBe(type !== "opened");
      const own = nodesOf.get(alert) ?? new Set();
      nodesOf.set(alert, own);
      expect(nodes.filter((node) => own.has(node))).toEqual(type === "resolved" ? nodes : []);
      for (const node of nodes) own[type === "resolved" ? "delete" : "add"](node);
    }
    const left = [...nodesOf].filter(([, { size }]) => size > 0);
    expect(new Map(open.map(({ alert, nodes }) => [alert, new Set(nodes)]))).toEqual(new Map(left));
    expect(resolved).toHaveLength(nodesOf.size - left.length);
    const sizes = [...events, ...open].flatMap(({ metrics }) =>
      metrics.map(({ change }) => change),
    );
    expect(sizes.filter((change) => change !== null && !Number.isFinite(change))).toEqual([]);
  });
});

it.each([
  ["nights that span midnight, cut at noon", DAY, -2 * 3_600_000, DAY / 2],
  ["hourly runs, cut at any hour", DAY / 24, 0, 0],
])("keeps the earlier events of %s", (_, period, start, cutAt) => {
  const logged = (value, node, index) => value * (index >= 20 + 10 * (node >> 3) ? 0.9 : 1);
  const rows = nightlyRows({ nights: 40, hours: 4, logged }).map((row) => ({
    ...row,
    time: new Date(night(1) + start + ((row.time.getTime() - night(0)) * period) / DAY),
  }));
  const whole = alerts(historyFromRows(rows)).events;
  expect(whole.length).toBeGreaterThan(1);
  for (let index = 18; index < 34; index++) {
    const isEarlier = ({ time }) => time.getTime() < night(1) + index * period + cutAt;
    expect(alerts(historyFromRows(rows.filter(isEarlier))).events).toEqual(whole.filter(isEarlier));
  }
});

it.each(Object.entries(HEALTHY))(
  "raises at most one fault in a year of 64 healthy nodes: %s",
  { tags: "long" },
  (_, shape) => {
    const { events, clusters } = alerts(nightlyFleet({ ...shape, nodes: 64, nights: 365 }));
    expect(clusters[0].judged).toBe(64);
    expect(
      events.filter(({ type, severity }) => type !== "resolved" && severity === "fault").length,
    ).toBeLessThanOrEqual(1);
  },
);
