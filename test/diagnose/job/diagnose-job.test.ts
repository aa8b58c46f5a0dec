import { readFileSync } from "node:fs";
import { range } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import { beforeAll, describe, expect, test } from "vitest";
import {
  diagnoseJob,
  historyFromRows,
  readPortCounters,
  readRoutes,
  readTopology,
  type JobDiagnosis,
} from "../../../kernel-lib/src";
import { describeSuspect } from "../../../kernel-lib/src/diagnose/job/summary";
import { footprinter } from "../../../kernel-lib/src/network/routes/footprint";
import { NO_PORT } from "../../../kernel-lib/src/network/routes/routes";
import { endsOf } from "../../../kernel-lib/src/network/topology/cable-ends";
import { at, ibqueryerrors, perfquery, readingsOf, tinyFabric } from "../../support/port-counters";
import { routedFabric } from "../../support/routed-fabric";
import { hasShared, shared } from "../../support/shared";
import { errorTotals, smallListing } from "../../support/small-fabric";
import { parse } from "../../support/topologies";

const day = (number: number) => new Date(Date.UTC(2026, 0, number));
const host = (number: number) => `cn${String(number).padStart(3, "0")}`;
const named = ({ suspects }: JobDiagnosis) => suspects.map(describeSuspect);

/** A hundred nights of 32 nodes, each at `level(node, night)` of its usual speed. */
function nights(level: (node: number, night: number) => number, nameOf = host, more = {}) {
  const noise = randomNormal.source(randomLcg(3))(1, 0.003);
  const rows = range(1, 101).flatMap((night) =>
    range(1, 33).map((node) => ({
      ...{ ...more, node: nameOf(node), time: day(night) },
      gflops: 3000 * noise() * level(node, night),
    })),
  );
  return historyFromRows(rows.filter(({ gflops }) => gflops > 0));
}

describe("a job's nodes", () => {
  const level = (node: number, night: number) =>
    ({
      3: night >= 40 && night < 60 ? 0.9 : 1,
      5: night >= 50 ? 0.7 : 1,
      6: night >= 50 ? 1.2 : 1,
      7: night >= 50 ? 0 : 1,
      20: night >= 30 ? 0.5 : 1,
    })[node] ?? 1;
  const history = nights(level);
  const on = (night: number, nodes = "cn[001-008]") =>
    diagnoseJob({ nodes, start: day(night), end: day(night + 1) }, { history });

  test.each([
    [20, []],
    [45, ["node cn003"]],
    [55, ["node cn005", "node cn003"]],
    [90, ["node cn005"]],
  ])("are suspects while they are slow, the worst first: night %i", async (night, expected) => {
    expect(named(await on(night))).toEqual(expected);
  });

  test("have their evidence, and are to be left out unless they have recovered", async () => {
    const { summary, suspects, exclude } = await on(55);
    expect(summary).toBe("Suspect the nodes: nodes cn003, cn005 had a fault.");
    expect(suspects[1].evidence[0]).toMatch(
      /\(10%\), since 2026-02-09\. It was resolved on 2026-03/,
    );
    expect(suspects[1].remedy).toContain("need not be left out");
    expect(exclude).toBe("cn005");
  });

  test("of one alert are each told and ranked by their own change", async () => {
    const together = nights((node, night) => (night > 80 && { 1: 0.93, 2: 0.85 }[node]) || 1);
    const { suspects } = await diagnoseJob("cn[001-002]", { history: together });
    const [worse, better] = suspects.map(({ evidence }) =>
      /^Alert (\w+).*\((\d+)/.exec(evidence[0]),
    );
    expect(worse[1]).toBe(better[1]);
    expect([suspects[0].node, +worse[2], +better[2]]).toEqual([
      "cn002",
      15,
      expect.closeTo(7, -0.5),
    ]);
  });

  test("may have gone bad during the job, if their next run is slow", async () => {
    const before = (night: number) => {
      const [start, end] = [-9, -3].map((hours) => new Date(+day(night) + hours * 3_600_000));
      return diagnoseJob({ nodes: "cn[004-005]", start, end }, { history });
    };
    expect(await before(50)).toMatchObject({
      summary: "No fault was found in the job's way, but 1 node may have held the job up.",
      suspects: [{ node: "cn005", severity: "notice" }],
      exclude: "cn005",
    });
    expect((await before(49)).suspects).toEqual([]);
  });

  test("with no times are judged as they stand", async () => {
    const diagnosis = await diagnoseJob("cn[001-008]", { history });
    expect(named(diagnosis)).toEqual(["node cn005"]);
    expect(diagnosis.notes).toContainEqual(expect.stringContaining("taken to be running now"));
  });

  test("are not vouched for where the history is silent", async () => {
    const { summary, notes } = await on(90, "cn[001,007,099]");
    expect(summary).toBe("No suspect was found in what could be checked: the alerts of 1 node.");
    expect(notes).toEqual(
      expect.arrayContaining([
        "Not checked, since the history lacks them: node cn099.",
        expect.stringMatching(/after 2026-02-18 00:00 UTC would not show on node cn007/),
        "The network was not checked, since no topology was given.",
        "Other jobs were not checked, since none were given.",
      ]),
    );
    for (const diagnosis of [await on(-9), await on(300, "cn001"), await on(50, "gpu1")]) {
      expect(diagnosis.summary).toBe("No node or cable could be checked, so there is no answer.");
    }
  });

  test("are not vouched for without a judged run, and the notes are of no other node", async () => {
    const rows = [
      ...range(1, 31).map((night) => ({
        node: "cn001",
        time: day(night),
        gflops: 3000 + (night % 7),
      })),
      { node: "cn002", time: day(30), gflops: 3000 },
    ];
    const among = (nodes: string) =>
      diagnoseJob({ nodes, start: day(30), end: day(31) }, { history: historyFromRows(rows) });
    const [without, including] = [await among("cn001"), await among("cn[001-002]")];
    expect(without.notes.join()).not.toContain("cn002");
    expect(including.notes).toContainEqual(expect.stringMatching(/too few runs.* on node cn002/));
    expect(including.checked).toEqual(["the alerts of 1 node"]);
  });

  test("are found under their cluster's name", async () => {
    const diagnosis = await diagnoseJob("dahu-[4-5]", {
      history: nights(level, String, { cluster: "dahu" }),
    });
    expect(diagnosis.exclude).toBe("dahu-5");
  });

  test("are not left out for a fault of the whole cluster", async () => {
    const slowed = nights((_, night) => (night >= 80 ? 0.9 : 1));
    const { summary, suspects, exclude } = await diagnoseJob("cn[001-002]", { history: slowed });
    expect(summary).toContain("the whole cluster had a fault");
    expect([suspects.length, exclude]).toEqual([2, ""]);
  });
});

describe("other jobs", () => {
  const topology = parse(`SwitchName=top Switches=s[1-3]
${[1, 2, 3].map((leaf) => `SwitchName=s${leaf} Nodes=n${leaf}[1-4]`).join("\n")}`);
  const job = (id: string, nodes: string, from = 1, to = 3) => ({
    ...{ id, nodes: nodes.split(" ") },
    ...{ start: day(from), end: day(to) },
  });

  test("are suspects if they shared its nodes or cables at the time", async () => {
    const jobs = [
      job("1", "n11 n21"),
      job("2", "n12 n31"),
      job("3", "n13 n22"),
      job("4", "n23 n24"),
      job("5", "n14 n22", 3, 4),
      job("6", "n11"),
    ];
    const diagnosis = await diagnoseJob(1, { topology, jobs });
    expect(diagnosis.suspects).toMatchObject([
      { job: "6", modelled: false, evidence: ["It also ran on node n11."] },
      { job: "3", modelled: true, evidence: [expect.stringContaining("share 4 links")] },
      { job: "2", modelled: true, evidence: [expect.stringContaining("no counters say")] },
    ]);
    expect(diagnosis.summary).toMatch(/^No node or cable could be checked, but 3 other jobs/);
  });

  test("of another time are not those of a job with no times, and untimed ones are in doubt", async () => {
    const jobs = [{ id: "1", nodes: ["n11"] }, job("2", "n11")];
    expect(named(await diagnoseJob(1, { jobs }))).toEqual([]);
    expect((await diagnoseJob(2, { jobs })).notes).toContainEqual(
      expect.stringMatching(/may not have run at the same time: "1"/),
    );
  });

  test("must include the job, if they are given for its id", async () => {
    await expect(diagnoseJob("9", { jobs: [job("1", "n11")] })).rejects.toThrow(
      "Job 9 is not among the 1 started job",
    );
  });
});

test.each([
  [{ start: day(10), end: day(12) }, undefined],
  [{}, "when the job did not run"],
  [{ end: day(12) }, "and say nothing of the job unless it ran then"],
  [{ start: day(11), end: day(15) }, "which is only 25% of the job's time"],
  [{ start: day(10) }, "which is only"],
  [{ start: day(10), end: day(11) }, "may have happened before or after the job"],
])("the time of the counters is held against the job's: %j", async (times, expected) => {
  const listing = smallListing();
  const counters = readingsOf(
    ...[10, 12].map((night) => `${day(night).toISOString()}\n${errorTotals(listing)}`),
  );
  const { notes } = await diagnoseJob(
    { nodes: "cn[1,5]", ...times },
    { topology: parse(listing), counters },
  );
  expect(notes.find((note) => note.startsWith("The counters"))).toEqual(
    expected && expect.stringContaining(expected),
  );
});

test("what was odd in the topology's file is passed on", async () => {
  const topology = { ...parse("SwitchName=s1 Nodes=a,b"), warnings: ["Only one was read."] };
  expect((await diagnoseJob("a,b", { topology })).notes).toContain("Only one was read.");
});

test("a switch that is gone with the job's nodes is a fault", async () => {
  const gone = Object.fromEntries(range(1, 8).map((port) => [`leaf2[${port}]`, null]));
  const [before, topology] = [{}, gone].map((changes) => parse(smallListing(changes)));
  expect(await diagnoseJob("cn[1,6-7]", { topology, before })).toMatchObject({
    suspects: [
      {
        severity: "fault",
        evidence: [expect.stringContaining("leaf2 is gone"), expect.stringContaining("cn6, cn7")],
      },
    ],
    exclude: "cn[6-7]",
    summary: expect.stringContaining("with 6 other cables"),
  });
});

test("a spine that is gone is a suspect of a job under any of its leaves", async () => {
  const gone = Object.fromEntries(range(1, 5).map((leaf) => [`leaf${leaf}[7]`, null]));
  const [before, topology] = [{}, gone].map((changes) => parse(smallListing(changes)));
  expect((await diagnoseJob("cn[9-16]", { topology, before })).suspects).toMatchObject([
    { evidence: [expect.stringContaining("spine3 is gone"), expect.stringContaining("leaf3")] },
  ]);
  expect((await diagnoseJob("cn[9-12]", { topology, before })).suspects).toEqual([]);
});

test("old counters neither clear nor condemn a job that runs now", async () => {
  const counters = readingsOf(
    ...[0, 9].map((downs) => at(downs, ibqueryerrors({ "0x11 1": { LinkDownedCounter: downs } }))),
  );
  const diagnosis = await diagnoseJob("cn[1-2]", { topology: tinyFabric, counters });
  expect(diagnosis).toMatchObject({ suspects: [{ severity: "notice" }], exclude: "" });
  expect(diagnosis.checked.join()).not.toMatch("flapping");
});

test("each host's counters have their own last reading before the job", async () => {
  const read = (seconds: number, lid: number, LinkDownedCounter: number) =>
    at(seconds, perfquery(lid, 1, { LinkDownedCounter }));
  const counters = readingsOf(
    ...[read(0, 11, 0), read(5, 12, 0), read(60, 11, 0), read(65, 12, 9)],
    ...[read(120, 11, 9), read(125, 12, 9)],
  );
  const [start, end] = [70, 100].map((seconds) => new Date(Date.UTC(2024, 2, 1, 0, 0, seconds)));
  const job = { nodes: "cn[1-2]", start, end };
  const { suspects } = await diagnoseJob(job, { topology: tinyFabric, counters });
  expect(suspects.map(describeSuspect)).toEqual([expect.stringContaining("cn1")]);
});

describe("a job's routes", () => {
  const { topology, rerouted } = routedFabric();
  const unrouted = rerouted(...["leaf1", "leaf2", "leaf3"].map((at) => [at, "cn5", NO_PORT]));

  test.each([
    ["a host that no switch knows", unrouted, "no-route"],
    ["a loop", rerouted(["leaf2", "cn5", 5]), "loop"],
  ])("have one suspect for %s, and blame no sender's cable", async (_, routes, kind) => {
    const diagnosis = await diagnoseJob("cn[1-2,5-6,9]", { topology, routes });
    expect(named(diagnosis)).toEqual(["routes at leaf2"]);
    expect(diagnosis).toMatchObject({
      summary: "Suspect the network: some of the job's routes do not arrive.",
      suspects: [{ findings: [{ kind, evidence: expect.stringContaining("breaks 4 paths") }] }],
      exclude: "",
    });
  });

  test("are not suspects for what happens to another host's", async () => {
    expect(named(await diagnoseJob("cn[1-2,6,9]", { topology, routes: unrouted }))).toEqual([]);
  });
});

describe.skipIf(!hasShared)("on the sick fabric", () => {
  const file = (name: string) => shared("data/sick-fabric", name);
  let [topology, routes, counters, site] = [];
  beforeAll(async () => {
    topology = await readTopology(file("today.ibnetdiscover"));
    routes = await readRoutes(topology, file("today.dump_fts"));
    counters = await readPortCounters(
      ["earlier", "later"].map((one) => file(`${one}.ibqueryerrors`)),
    );
    site = { topology, routes, counters };
  });

  test("a pair's footprint has the path that ibtracert gives, and no more than one back", () => {
    const paths = readFileSync(file("paths.csv"), "utf8").trim().split("\n").slice(1);
    const footprint = footprinter(topology, routes);
    for (const [from, to, hops] of paths.map((line) => line.trim().split(","))) {
      const { shares, modelled } = footprint([from, to]);
      const used = [...shares.keys()]
        .filter((link) => shares[link] === 0.5)
        .map((link) => endsOf(topology, link)[0])
        .map(({ node, port }) => `${node}:${port}`);
      expect(used).toEqual(expect.arrayContaining(hops.split(" ")));
      expect([used.length, modelled]).toEqual([2 * (hops.split(" ").length + 1), 0]);
    }
  });

  test("a job under one leaf meets only its own cables", async () => {
    const diagnosis = await diagnoseJob("cn[017-024]", site);
    expect(named(diagnosis)).toEqual(["cable leaf03[5] to cn021 mlx5_0[1]"]);
    expect(diagnosis.exclude).toBe("cn021");
    expect((await diagnoseJob("cn[057-064]", site)).summary).toBe(
      "No suspect was found in what could be checked: 8 cables for width and speed, new errors, flapping, and congestion.",
    );
  });

  test("a job on every node meets them all, its slow node first", async () => {
    const history = nights((node, night) => (node === 9 && night > 80 ? 0.8 : 1));
    const diagnosis = await diagnoseJob("cn[001-064],gpu1", { ...site, history });
    expect(named(diagnosis).map((name) => /^\w+ (\S+)/.exec(name)?.[1])).toEqual([
      ...["cn009", "leaf07[3]", "leaf03[5]"],
      ...[expect.stringMatching(/leaf0[56]|spine1/), expect.stringMatching(/leaf0[56]|spine1/)],
      ...["leaf02[12]", "leaf01[9]"],
    ]);
    expect(diagnosis.exclude).toBe("cn[009,021,051]");
    expect(diagnosis.notes).toContainEqual(expect.stringContaining("no cable to node gpu1"));
  });

  test("the real routes clear a cable that the model suspects", async () => {
    // The tables send both ways through spine1, and the slow cable goes to spine2.
    const [real, modelled] = await Promise.all(
      [site, { topology }].map((evidence) => diagnoseJob("cn041,cn025", evidence)),
    );
    expect(real.suspects).toEqual([]);
    expect(modelled.suspects).toMatchObject([
      { modelled: true, ends: [{ node: "leaf06", port: "10" }, {}] },
    ]);
    expect(modelled.notes).toContainEqual(expect.stringContaining("The paths are modelled"));
    expect(modelled.notes).toContainEqual(expect.stringMatching(/^Not checked on .*new errors/));
  });

  test("a neighbour is a suspect only on a cable in trouble, once counters are read", async () => {
    const jobs = ["cn001 cn002 cn025 cn026", "cn003 cn029", "cn006 cn030", "cn007 cn008"].map(
      (nodes, index) => ({ id: String(index + 1), nodes: nodes.split(" ") }),
    );
    const diagnosis = await diagnoseJob(1, { ...site, jobs });
    expect(named(diagnosis)).toEqual(["cable leaf01[9] to spine1[1]", "job 2"]);
    expect(diagnosis.notes).toContainEqual(expect.stringMatching(/no trouble: "3"/));
    expect(named(await diagnoseJob(1, { topology, routes, jobs }))).toEqual(["job 3", "job 2"]);
  });

  test("counters of another time show no congestion, and only hint at a fault", async () => {
    const dated = counters.map((reading, index) => ({
      ...reading,
      time: +day(10) + index * 10_000,
    }));
    const on = (night: number) =>
      diagnoseJob(
        { nodes: "cn[001,025,051]", start: day(night), end: day(night + 1) },
        { ...site, counters: dated },
      );
    expect((await on(10)).suspects).toMatchObject([{ severity: "fault" }, { severity: "notice" }]);
    const earlier = await on(3);
    expect(earlier.suspects).toMatchObject([
      { severity: "notice", findings: [{ kind: "flapping" }] },
    ]);
    expect(earlier.notes).toContainEqual(expect.stringContaining("when the job did not run"));
    expect(earlier.checked).not.toContainEqual(expect.stringContaining("congestion"));
  });

  test("a route that breaks comes first, and a table that is not known is modelled", async () => {
    const isSpine = (node: number) => topology.nodes[node].name.startsWith("spine");
    const withSpines = (change) => ({
      ...routes,
      tables: routes.tables.map((table, node) => (isSpine(node) ? change(table) : table)),
    });
    const emptied = withSpines((table) => table.map(() => NO_PORT));
    const broken = await diagnoseJob("cn021,cn025", { topology, routes: emptied });
    expect(named(broken)).toEqual([
      "routes at spine1",
      "routes at spine4",
      "cable leaf03[5] to cn021 mlx5_0[1]",
    ]);

    const partial = await diagnoseJob("cn021,cn025", {
      topology,
      routes: withSpines(() => undefined),
    });
    expect(partial.suspects).toHaveLength(1);
    expect(partial.notes).toContainEqual(expect.stringMatching(/100% reach a switch whose table/));
  });
});
