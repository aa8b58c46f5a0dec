import { expect, test } from "vitest";
import { findIncidents, historyFromRows, readHistory } from "../../../kernel-lib/src";
import { dismissalOf, matchDismissals } from "../../../kernel-lib/src/fleet/incidents/dismissals";
import { dahu, hasShared } from "../../support/shared";
import { day } from "../../support/small-fleet";
import { incidentRows } from "../../support/triage";

const history = historyFromRows(incidentRows());
const { incidents } = findIncidents(history);
const [shift, transient] = ["shift", "transient"].map((kind) =>
  incidents.find((one) => one.kind === kind),
);
const now = (incident, change) => ({ ...incident, ...change, id: "moved" });

test.each([
  [true, "a shift whose start moves by two runs", shift, { time: new Date(day(32)) }],
  [true, "a shift that takes in one more node", shift, { nodes: ["3", "4", "5"] }],
  [true, "a shift that turns out to have passed", shift, { kind: "transient" }],
  [false, "a shift that takes in as many more nodes", shift, { nodes: ["3", "4", "5", "6"] }],
  [false, "a shift of the same nodes a week later", shift, { time: new Date(day(37)) }],
  [false, "a shift of other nodes", shift, { nodes: ["1", "2"] }],
  [false, "a shift in another cluster", { ...shift, cluster: "other" }, { cluster: "tiny" }],
  [false, "a transient that turns out to last", transient, { kind: "shift" }],
  [false, "a transient that comes again", transient, { time: new Date(day(47)) }],
  [false, "a few nodes, if all were dismissed", { ...shift, wholeCluster: true }, shift],
])("it is %s that a dismissal holds for %s", (holds, _, dismissed, change) => {
  const matched = matchDismissals(history, [now(dismissed, change)], [dismissalOf(dismissed)]);
  expect(matched.has("moved")).toBe(holds);
});

test("a dismissal sets aside one incident, and not its neighbour too", () => {
  const both = [now(shift, { time: new Date(day(31)) }), shift];
  expect([...matchDismissals(history, both, [dismissalOf(shift)]).keys()]).toEqual([shift.id]);
});

test.skipIf(!hasShared)("dahu's incidents stay dismissed as its history grows", async () => {
  const find = async (until?: string) => {
    const history = await readHistory(dahu.measurements, { cluster: "dahu", until });
    return { history, incidents: findIncidents(history).incidents };
  };
  const [early, whole] = [await find("2020-10-01"), await find()];
  for (const one of whole.incidents) {
    const matched = matchDismissals(whole.history, whole.incidents, [dismissalOf(one)]);
    expect([...matched.keys()]).toEqual([one.id]);
  }
  const dismissals = early.incidents.map((one) => dismissalOf(one));
  const matched = matchDismissals(whole.history, whole.incidents, dismissals);
  const kept = whole.incidents.filter(({ id }) => early.incidents.some((one) => one.id === id));
  expect([...matched.keys()]).toEqual(expect.arrayContaining(kept.map(({ id }) => id)));
  const later = whole.incidents.filter(({ time }) => time > new Date("2020-10-01"));
  expect(later.length).toBeGreaterThan(5);
  expect(later.filter(({ id }) => matched.has(id))).toEqual([]);
});
