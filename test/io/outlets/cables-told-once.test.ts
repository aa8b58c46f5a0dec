import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  acceptCable,
  acknowledgeCable,
  historyFromRows,
  readPortCounters,
  readTopology,
  tellAlerts,
  tellFabric,
  unacknowledgeCable,
} from "../../../kernel-lib/src";
import { edited, twoLevels, writeIbnetdiscover } from "../../support/fabric-text";
import { errorTotals, saved, smallCabling, smallListing } from "../../support/small-fabric";
import { halvedRows, receiver, scratch } from "../../support/telling";

const HOUR = 3_600_000;
const NARROW = { "leaf1[2]": { rate: "1xEDR" } };
const PULLED = { "leaf2[5]": null };
const healthy = smallListing();

afterEach(() => vi.useRealTimers());

/** Someone whose cron job runs once an hour, or after as many `hours`. */
function operator() {
  const at = scratch();
  const state = at("state.json");
  vi.useFakeTimers({ toFake: ["Date"] });
  async function run(listing, { before, totals, hours = 1, ...options } = {}) {
    vi.setSystemTime(Date.now() + hours * HOUR);
    // Readings that have no time must differ somewhere, or they are taken for copies.
    const files = totals?.map((counts, n) =>
      saved(
        at(`${n}.ibqueryerrors`),
        errorTotals(listing, { ...counts, "leaf4[7]": `PortXmitWait == ${n + 1}` }),
      ),
    );
    return tellFabric(await readTopology(saved(at("ib"), listing)), {
      before: before && (await readTopology(saved(at("before.ibnetdiscover"), before))),
      counters: files && (await readPortCounters(files)),
      state,
      ...options,
    });
  }
  const news = async (...given) => brief(await run(...given));
  return { at, state, run, news };
}

const brief = ({ events }) =>
  events.map(
    ({ type, cause, kind, reminder }) => `${reminder ? "reminded" : (cause ?? type)} ${kind}`,
  );
const holds = ({ findings }) => findings.map(({ kind, hold }) => `${kind} ${hold}`);
const symbols = (...totals) =>
  totals.map((total) => ({ "leaf3[6]": `SymbolErrorCounter == ${total}` }));

describe("a degraded cable", () => {
  test("is told once when it opens, once when it is mended, and again if it comes back", async () => {
    const { run, news } = operator();
    expect(await news(healthy)).toEqual([]);
    const first = await run(smallListing(NARROW));
    expect(first.events).toMatchObject([{ type: "opened", kind: "degraded", hosts: ["cn2"] }]);
    expect(await news(smallListing(NARROW))).toEqual([]);
    expect(await news(healthy)).toEqual(["mended degraded"]);
    expect(await run(healthy)).toMatchObject({ events: [], findings: [], newNotes: [] });
    const { events } = await run(smallListing(NARROW));
    expect(events).toMatchObject([{ type: "opened", alert: first.events[0].alert }]);
  });

  test("is the same under new LIDs and names, and in another order", async () => {
    const { run, news } = operator();
    await run(smallListing(NARROW));
    const renamed = writeIbnetdiscover(smallCabling(NARROW).reverse(), { firstLid: 200 })
      .replaceAll("leaf1", "rack7")
      .replaceAll("cn2 ", "gpu2 ");
    const { events, findings } = await run(renamed);
    expect(events).toEqual([]);
    expect(findings).toMatchObject([{ ends: [{ node: "rack7" }, { node: "gpu2" }], hold: null }]);
    expect(await news(healthy)).toEqual(["mended degraded"]);
  });

  test("is not mended by vanishing, which is said once", async () => {
    const { run, news } = operator();
    await run(smallListing(NARROW));
    const gone = await run(smallListing({ "leaf1[2]": null }));
    expect(brief(gone)).not.toContain("mended degraded");
    expect(holds(gone)).toContain("degraded gone");
    expect(gone.newNotes).toEqual([
      expect.stringMatching(/leaf1\[2\] to cn2.* no longer in the topology/),
    ]);
    expect((await run(smallListing({ "leaf1[2]": null }))).newNotes).toEqual([]);
    expect(await news(healthy)).toContain("mended degraded");
  });

  test("is not mended because the others have become as slow", async () => {
    const { run } = operator();
    await run(smallListing(NARROW));
    const told = await run(healthy.replaceAll("4xEDR", "1xEDR"));
    expect([brief(told), holds(told)]).toEqual([[], ["degraded no-faster"]]);
  });

  test.each([
    ["another port", { fromPort: 20 }, {}],
    ["another switch", { from: "leaf2", fromPort: 20 }, {}],
    ["a new adapter", {}, { "cn2 mlx5_0": "new" }],
    ["a new switch", {}, { leaf1: "new" }],
  ])("is followed to %s", async (_, change, serials) => {
    const { news } = operator();
    const at = (rate) => smallListing({ "leaf1[2]": { ...change, rate } }, { serials });
    await news(smallListing(NARROW));
    expect(await news(at("1xEDR"))).toEqual([]);
    expect(await news(at("4xEDR"))).toEqual(["mended degraded"]);
  });
});

describe("a missing cable", () => {
  test("is the same whether it is inferred or found by an earlier file", async () => {
    for (const order of [
      [undefined, healthy, undefined],
      [healthy, undefined, healthy],
    ]) {
      const { news } = operator();
      const told = [];
      for (const before of order) told.push(await news(smallListing(PULLED), { before }));
      expect(told).toEqual([["opened missing"], [], []]);
      expect(await news(healthy)).toEqual(["mended missing"]);
    }
  });

  test("is not mended by an earlier file that lacks it too, nor by another host on its port", async () => {
    const { run, news } = operator();
    const off = smallListing({ "leaf2[1]": null });
    expect(await news(off, { before: healthy })).toEqual(["opened missing"]);
    const other = smallListing({ "leaf2[1]": { to: "cn99 mlx5_0" } });
    for (const listing of [off, other]) {
      expect(await run(listing, { before: listing })).toMatchObject({
        events: [],
        newNotes: [],
        findings: [{ kind: "missing", hold: "absent", hosts: ["cn5"], link: null }],
      });
    }
    expect(await news(healthy, { before: off })).toEqual(["mended missing"]);
  });

  test("is not mended by the cable beside it, and each of two is mended by itself", async () => {
    const { news } = operator();
    const without = (...ports) =>
      smallListing(Object.fromEntries(ports.map((port) => [`leaf2[${port}]`, null])), {
        parallel: 3,
      });
    const run = (listing, before = listing) => news(listing, { before });
    expect(await run(without(5), without())).toEqual(["opened missing"]);
    expect(await run(without(5))).toEqual([]);
    expect(await run(without(5, 6), without(5))).toEqual(["opened missing"]);
    expect(await run(without(5))).toEqual(["mended missing"]);
    expect(await run(without(5))).toEqual([]);
    const onOtherPorts = smallListing(
      { "leaf2[5]": { fromPort: 30, toPort: 30 } },
      { parallel: 3 },
    );
    expect(await run(onOtherPorts)).toEqual(["mended missing"]);
  });

  test("that was accepted does not hide the loss of the one beside it", async () => {
    const { news, state } = operator();
    const [one, two] = [PULLED, { ...PULLED, "leaf2[6]": null }].map((changes) =>
      smallListing(changes, { parallel: 3 }),
    );
    expect(await news(one)).toEqual(["opened missing"]);
    await acceptCable(state, "spine1");
    expect(await news(one)).toEqual(["accepted missing"]);
    expect(await news(two)).toEqual(["opened missing"]);
    expect(await news(two, { before: one })).toEqual([]);
  });
});

describe("a switch that is gone", () => {
  const without = (...ports) => smallListing(Object.fromEntries(ports.map((port) => [port, null])));
  const SPINE = [1, 2, 3, 4].map((leaf) => `leaf${leaf}[5]`);

  test("is news, although one of its cables was accepted as gone", async () => {
    const { news, state } = operator();
    await news(without(SPINE[0]), { before: healthy });
    await acceptCable(state, SPINE[0]);
    await news(without(SPINE[0]), { before: healthy });
    expect(await news(without(...SPINE), { before: healthy })).toEqual(["opened missing"]);
    expect(await news(without(...SPINE), { before: healthy })).toEqual([]);
    expect(await news(without(SPINE[0]), { before: healthy })).toEqual(["mended missing"]);
  });

  test("is not mended while a host of it is gone that nothing else reports", async () => {
    const { news } = operator();
    const hosts = [1, 2, 3, 4].map((port) => `leaf2[${port}]`);
    expect(await news(without(...hosts), { before: healthy })).toEqual(["opened missing"]);
    for (const port of hosts)
      expect(await news(without(port), { before: without(...hosts) })).toEqual([]);
    expect(await news(healthy)).toEqual(["mended missing"]);
  });
});

describe("on a fabric with two rails", () => {
  const rails = twoLevels({ leaves: 8, spines: 2, hosts: 4, rails: 2 });
  const without = (...gone) => writeIbnetdiscover(edited(rails, ...gone.map((one) => [one, null])));

  test("a lost leaf is not told again when the earlier file lacks it too", async () => {
    const { news } = operator();
    const [whole, broken] = [without(), without(/^leaf3/)];
    expect(await news(broken, { before: whole })).toEqual(["opened missing"]);
    expect(await news(broken, { before: broken })).toEqual([]);
    expect(await news(whole, { before: broken })).toEqual(["mended missing"]);
  });

  test("a cable that comes back while its host lacks the other is mended", async () => {
    const { run, news } = operator();
    expect(await news(without(/cn1 mlx5_1/))).toEqual(["opened missing"]);
    expect(await news(without(/^leaf1/))).toEqual(["mended missing", "opened missing"]);
    expect((await run(without())).findings).toEqual([]);
  });

  test("a port that is known is not given up for one that the pattern suggests", async () => {
    const { run } = operator();
    const moved = edited(rails, [/cn1 mlx5_0/, { fromPort: 21 }]);
    const pulled = writeIbnetdiscover(edited(moved, [/cn1 mlx5_1/, null]));
    await run(pulled, { before: writeIbnetdiscover(moved) });
    expect((await run(pulled)).findings).toMatchObject([
      { ends: [{ port: "1" }, { node: "cn1" }] },
    ]);
    expect((await run(without())).findings).toEqual([]);
  });
});

test("a switch that vanishes with no earlier file is news once, for the chat too", async () => {
  const [{ run }, chat] = [operator(), await receiver()];
  const rest = writeIbnetdiscover(smallCabling().filter(({ from }) => from !== "leaf2"));
  const options = { webhook: chat.url, routes: undefined };
  expect((await run(healthy, options)).newNotes).toEqual(["ib is new to this state."]);
  expect((await run(rest, options)).newNotes).toEqual([
    expect.stringMatching(/ib has lost the switch "0x\w{16}"/),
  ]);
  expect((await run(rest, options)).newNotes).toEqual([]);
  expect(chat.bodies).toEqual([{ text: expect.stringContaining("has lost the switch") }]);
});

test("an adapter that its host's peers have is the one that an earlier file names", async () => {
  const { news } = operator();
  const rail = smallCabling()
    .map((one) => ({ ...one, from: `b${one.from}`, to: one.to.replace("_0", "_1") }))
    .map((one) => (one.to.startsWith("spine") ? { ...one, toPort: one.toPort + 4 } : one));
  const whole = writeIbnetdiscover([...smallCabling(), ...rail]);
  const short = writeIbnetdiscover([
    ...smallCabling(),
    ...rail.filter(({ to }) => to !== "cn6 mlx5_1"),
  ]);
  for (const order of [
    [undefined, whole],
    [whole, undefined],
    [undefined, undefined],
  ]) {
    expect(await news(short, { before: order[0] })).toEqual(["opened missing"]);
    // What the peers show may be a notice, which the earlier file makes a fault.
    await news(short, { before: order[1] });
    expect(await news(whole)).toEqual(["mended missing"]);
  }
});

test("a moved cable is told once, and ends when the earlier file has it too", async () => {
  const { news } = operator();
  const moved = smallListing({ "leaf1[2]": { from: "leaf2", fromPort: 20 } });
  expect(await news(moved, { before: healthy })).toEqual(["opened moved"]);
  expect(await news(moved)).toEqual([]);
  expect(await news(moved, { before: moved })).toEqual(["settled moved"]);
});

describe("errors", () => {
  test("in bursts are told once, and are mended after a quiet day", async () => {
    const { run, news } = operator();
    expect(await news(healthy, { totals: symbols(1, 500) })).toEqual(["opened errors"]);
    expect(holds(await run(healthy, { totals: symbols(500, 500), hours: 5 }))).toEqual([
      "errors quiet",
    ]);
    expect(await news(healthy, { totals: symbols(500, 900) })).toEqual([]);
    expect(await news(healthy, { totals: symbols(900, 900), hours: 23 })).toEqual([]);
    expect(await news(healthy, { totals: symbols(900, 900) })).toEqual(["mended errors"]);
  });

  test("that came back after days must stay away for twice as long", async () => {
    const { news } = operator();
    const quietFor = (hours) => news(healthy, { totals: symbols(900, 900), hours });
    await news(healthy, { totals: symbols(1, 500) });
    expect(await quietFor(24)).toEqual(["mended errors"]);
    expect(await news(healthy, { totals: symbols(500, 900), hours: 48 })).toEqual([
      "opened errors",
    ]);
    expect(await quietFor(143)).toEqual([]);
    expect(await quietFor(1)).toEqual(["mended errors"]);
  });

  test.each([
    ["no counters", undefined],
    ["one reading", symbols(500)],
    ["a stuck counter", symbols(65535, 65535)],
  ])("are not mended by a run with %s, whose time does not count", async (_, totals) => {
    const { run, news } = operator();
    await run(healthy, { totals: symbols(1, 500) });
    const blind = await run(healthy, { totals, hours: 100 });
    expect([brief(blind), holds(blind)]).toEqual([[], ["errors unchecked"]]);
    expect(blind.newNotes).toContainEqual(expect.stringContaining("could not check that"));
    expect((await run(healthy, { totals })).newNotes).toEqual([]);
    expect(await news(healthy, { totals: symbols(500, 500) })).toEqual([]);
    expect(await news(healthy, { totals: symbols(500, 500), quietHours: 0 })).toEqual([
      "mended errors",
    ]);
  });

  test("with times are quiet only for as long as their readings cover", async () => {
    const { at, run, news } = operator();
    const start = Date.now();
    async function read(...pairs) {
      const files = pairs.map(([, total], n) =>
        saved(at(`timed${n}`), errorTotals(healthy, symbols(total)[0])),
      );
      const readings = await readPortCounters(files);
      return {
        counters: readings.map((one, n) => ({ ...one, time: start + pairs[n][0] * HOUR })),
        hours: 50,
      };
    }
    await run(healthy, await read([0, 1], [1, 500]));
    for (const from of [1, 1, 5])
      expect(await news(healthy, await read([from, 500], [20, 500]))).toEqual([]);
    expect(await news(healthy, await read([90, 500], [94, 500]))).toEqual([]);
    expect(await news(healthy, await read([94, 500], [95, 500]))).toEqual(["mended errors"]);
  });

  test("that were a notice are told again as a fault, even if acknowledged", async () => {
    const { run, state } = operator();
    const totals = (symbol, downs) => ({
      "leaf1[1]": `SymbolErrorCounter == ${symbol}] [LinkDownedCounter == ${downs}`,
    });
    const rebooted = await run(healthy, { totals: [totals(1, 1), totals(90, 2)] });
    expect(rebooted.events).toMatchObject([{ severity: "notice" }]);
    await acknowledgeCable(state, "cn1", { reason: "rebooted", until: "2999-01-01" });
    const { events } = await run(healthy, { totals: [totals(90, 2), totals(900, 2)] });
    expect(events).toMatchObject([{ severity: "fault", alert: rebooted.events[0].alert }]);
  });
});

test("a scan that is given again for days is news once, for the chat too", async () => {
  const [{ run }, chat] = [operator(), await receiver()];
  const scan = (day) => smallListing({}, { time: `Mon Mar ${day} 08:00:00 2026` });
  for (const day of [16, 16, 16, 16, 16, 23, 30])
    await run(scan(day), { hours: 20, webhook: chat.url });
  expect(chat.bodies).toEqual([
    { text: expect.stringMatching(/For 2 days, .* same scan of ib, from 2026-03-16/) },
  ]);
});

describe("an operator", () => {
  test("who acknowledges a cable is reminded once, when that ends", async () => {
    const { run, news, state } = operator();
    await run(smallListing(NARROW));
    const until = new Date(Date.now() + 1.5 * HOUR);
    await acknowledgeCable(state, "leaf1[2]", { reason: "on order", until });
    expect((await run(smallListing(NARROW))).findings).toMatchObject([
      { acknowledged: { reason: "on order", until } },
    ]);
    expect(await news(smallListing(NARROW))).toEqual(["reminded degraded"]);
    expect(await news(smallListing(NARROW))).toEqual([]);
  });

  test("who accepts a cable hears of it again only if it gets worse, or fails anew", async () => {
    const { run, news, state } = operator();
    const at = (rate) => smallListing({ "leaf1[2]": { rate } });
    await run(at("1xEDR"));
    await acceptCable(state, "cn2 mlx5_0", { reason: "old adapter" });
    expect(await news(at("1xEDR"))).toEqual(["accepted degraded"]);
    expect(await run(at("1xEDR"))).toMatchObject({
      events: [],
      findings: [],
      accepted: [{ accepted: "old adapter" }],
    });
    expect(await news(at("1xSDR"))).toEqual(["opened degraded"]);
    await acceptCable(state, "cn2");
    expect(await news(at("1xSDR"))).toEqual(["accepted degraded"]);
    await unacknowledgeCable(state, "cn2");
    expect(await news(at("1xSDR"))).toEqual(["opened degraded"]);
    await acceptCable(state, "cn2");
    await run(at("1xSDR"));
    expect(await news(healthy)).toEqual([]);
    expect(await news(at("1xEDR"))).toEqual(["opened degraded"]);
  });

  test("names findings by a switch, a port or an id, and is told what there is", async () => {
    const { run, state } = operator();
    await expect(acceptCable(state, "leaf1")).rejects.toThrow("There is no state here");
    const { findings } = await run(smallListing({ ...NARROW, "leaf1[6]": { rate: "1xEDR" } }));
    const named = async (name) => (await unacknowledgeCable(state, name)).length;
    expect(
      await Promise.all(["leaf1", "spine2[1]", "cn2[1]", findings[0].alert.slice(0, 4)].map(named)),
    ).toEqual([2, 1, 1, 1]);
    await expect(named("leaf1[3]")).rejects.toThrow(`such as ${findings[0].alert} for "leaf1[`);
    const late = acknowledgeCable(state, "leaf1", { reason: "x", until: "2020-01-01" });
    await expect(late).rejects.toThrow("has passed");
  });
});

describe("a chat", () => {
  test("that is added later is told what is open, and one that fails is told in order", async () => {
    const [{ run }, chat] = [operator(), await receiver()];
    const options = { webhook: chat.url };
    await run(smallListing(NARROW));
    chat.status = 500;
    expect((await run(smallListing(NARROW), options)).undelivered).toEqual([
      expect.stringMatching(/^Not delivered to the webhook/),
    ]);
    await run(healthy);
    chat.status = 200;
    await run(healthy, options);
    await run(healthy, options);
    expect(chat.bodies).toEqual([
      {
        text: expect.stringMatching(
          /opened on ib: degraded, leaf1\[2\] to cn2.*\n.*resolved .*: mended\.\n```$/,
        ),
      },
    ]);
  });

  test("cannot be made to mention anybody by a name", async () => {
    const [{ run }, chat] = [operator(), await receiver()];
    const listing = smallListing(NARROW).replaceAll("leaf1", "<!channel>@here```");
    await run(listing, { webhook: chat.url, name: "@all" });
    const [title, , line] = chat.bodies[0].text.split("\n");
    expect(title).toBe("fleetlens fabric");
    expect(line).toContain("&lt;!channel&gt;");
    expect(line).not.toMatch(/[<>]|@\w|``/);
  });
});

describe("the state file", () => {
  const leavesAlone = async (file, attempt, message) => {
    const text = readFileSync(file, "utf8");
    await expect(attempt()).rejects.toThrow(message);
    expect(readFileSync(file, "utf8")).toBe(text);
  };

  test("of the alerts is refused, and the alerts refuse this one", async () => {
    const { at, run, state } = operator();
    const alerts = (file) => tellAlerts(historyFromRows(halvedRows(3)), { state: file });
    await Promise.all([run(smallListing(NARROW)), alerts(at("alerts.json"))]);
    await leavesAlone(
      state,
      () => alerts(state),
      /state of fleetlens fabric.*fleetlens alerts a state file of its own/,
    );
    await leavesAlone(
      at("alerts.json"),
      () => run(healthy, { state: at("alerts.json") }),
      "state of fleetlens alerts",
    );
  });

  test("is left alone by another fabric, and by a cut file", async () => {
    const { run, state } = operator();
    await run(smallListing(NARROW));
    await leavesAlone(state, () => run(healthy.replaceAll("b8", "c8")), "has none of its switches");
    await leavesAlone(state, () => run(healthy.slice(0, healthy.indexOf("caguid"))), "cut short");
  });

  test("is refused if it is damaged or of a later version", async () => {
    const { run, state } = operator();
    await run(smallListing(NARROW));
    const text = readFileSync(state, "utf8");
    for (const [changed, message] of [
      [text.slice(0, 200), "fabric state is damaged"],
      [text.replace('"degraded"', '"odd"'), "damaged at findings.0.trouble.kind"],
      [text.replace('"version": 1', '"version": 2'), "Upgrade fleetlens"],
    ]) {
      await leavesAlone(saved(state, changed), () => run(healthy), message);
    }
  });

  test("keeps hosts of any name, and forgets what has long been mended", async () => {
    const { run, state } = operator();
    const odd = (changes) => smallListing(changes).replaceAll("cn5 ", "cn[5],é ");
    const slow = await run(odd({ "leaf2[5]": { rate: "1xEDR" } }));
    const { findings } = await run(odd(PULLED));
    expect(findings.find(({ hold }) => hold === "gone").hosts.toSorted()).toEqual(
      slow.findings[0].hosts.toSorted(),
    );
    await run(healthy);
    await run(healthy, { hours: 31 * 24 });
    expect(JSON.parse(readFileSync(state, "utf8")).findings).toEqual([]);
  });

  test("of version 1 keeps its ids, what the operator said, and the news that it owes", async () => {
    const [{ run, state }, chat] = [operator(), await receiver()];
    saved(state, readFileSync(`${__dirname}/fixtures/fabric-state-1.json`, "utf8"));
    const { findings: stored } = JSON.parse(readFileSync(state, "utf8"));
    const told = await run(smallListing({ ...NARROW, ...PULLED }), { webhook: chat.url });
    expect(brief(told)).toEqual([]);
    expect(told.accepted).toMatchObject([{ kind: "missing", accepted: "removed" }]);
    expect(told.findings).toMatchObject([
      { kind: "degraded", hold: null, acknowledged: { reason: "ticket 7" } },
      { kind: "errors", hold: "unchecked", hosts: ["cn9", "cn10", "cn11", "cn12"] },
    ]);
    const ids = (some) => some.map(({ alert }) => alert).sort();
    expect(ids([...told.findings, ...told.accepted])).toEqual(ids(stored));
    expect(chat.bodies[0].text).toMatch(/opened on ib: errors, leaf3\[6\]/);
  });
});
