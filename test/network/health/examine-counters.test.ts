import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { readPortCounters } from "../../../kernel-lib/src/io/network/read-port-counters";
import { readTopology } from "../../../kernel-lib/src/io/network/read-topology";
import { withNodeNames } from "../../../kernel-lib/src/network/counters/port-counters";
import { examineCounters } from "../../../kernel-lib/src/network/health/examine-counters";
import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { describeCable } from "../../../kernel-lib/src/network/topology/cable-ends";
import { star } from "../../support/counters";
import { at, ibqueryerrors, perfquery, readingsOf, tinyFabric } from "../../support/port-counters";
import { hasShared, shared } from "../../support/shared";

const [UPLINK, CN1] = ["leaf[3] to spine[1]", "leaf[1] to cn1 mlx5_0[1]"];
const ALL = { errors: 3, flapping: 3, congested: 3 };
const DAY = 86_400;
const clean = ibqueryerrors();
const symbols = (count, options?) =>
  ibqueryerrors({ "0xa 3": { SymbolErrorCounter: count } }, options);
const summarise = ({ kind, severity, ends }) => `${kind} ${severity} ${describeCable(ends)}`;

function examine(...texts: string[]) {
  const result = examineCounters(tinyFabric, readingsOf(...texts));
  return { ...result, found: result.findings.map(summarise), said: result.notes.join("\n") };
}

describe("growth", () => {
  test("old errors are no finding, and a port that is left out had none", () => {
    expect(examine(at(0, symbols(311)), at(60, symbols(311)))).toMatchObject({
      found: [],
      checked: ALL,
      notes: [],
    });
    expect(examine(clean, symbols(311)).findings).toMatchObject([
      {
        kind: "errors",
        hosts: ["cn1", "cn2"],
        evidence: "leaf[3] counted 311 more symbol errors.",
      },
    ]);
  });

  test("one reading checks nothing", () => {
    const { found, checked, said } = examine(symbols(5000));
    expect([found, checked]).toEqual([[], {}]);
    expect(said).toMatch(/No port was read twice/);
  });

  test("adds up over readings, which their times put in order, and says when", () => {
    const [first, ...rest] = [1, 1, 5, 9, 13, 13].map((count, minute) =>
      at(60 * minute, symbols(count)),
    );
    expect(examine(rest.join(""), first).findings).toMatchObject([
      {
        evidence: "leaf[3] counted 12 more symbol errors.",
        during: { from: new Date("2024-03-01T00:01Z"), to: new Date("2024-03-01T00:04Z") },
      },
    ]);
  });

  test("says when growth stopped long before the last reading, unless the counter is stuck", () => {
    const evidence = (count) =>
      examine(at(0, clean), at(60, symbols(count)), at(DAY, symbols(count))).findings[0].evidence;
    expect(evidence(500)).toMatch("no more of this after 2024-03-01 00:01 UTC.");
    expect(evidence(65535)).not.toMatch("no more");
  });

  test("a cable that both ends count is one finding, with its switch first", () => {
    const { found, findings } = examine(
      clean,
      ibqueryerrors({ "0xa 1": { PortRcvErrors: 12 }, "0x11 1": { SymbolErrorCounter: 900 } }),
    );
    expect(found).toEqual([`errors fault ${CN1}`]);
    expect(findings[0].evidence).toBe(
      "cn1 mlx5_0[1] counted 900 more symbol errors. leaf[1] counted 12 more receive errors.",
    );
    expect(findings[0].remedy).toMatch("from leaf[1] to cn1 mlx5_0[1]");
  });

  test("growth at a port with no cable is noted, and not put on its adapter's other port", () => {
    const { found, said } = examine(clean, ibqueryerrors({ "0x11 2": { LinkDownedCounter: 9 } }));
    expect(found).toEqual([]);
    expect(said).toMatch("sum over ports: cn1 mlx5_0[2] went down 9 more times");
  });
});

describe("thresholds", () => {
  test.each([
    ["0xa 3", { SymbolErrorCounter: 9 }, []],
    ["0xa 3", { SymbolErrorCounter: 10 }, [`errors fault ${UPLINK}`]],
    ["0xa 3", { LocalLinkIntegrityErrors: 2 }, [`errors fault ${UPLINK}`]],
    ["0xa 3", { PortRcvRemotePhysicalErrors: 500, PortRcvSwitchRelayErrors: 500 }, []],
    ["0xa 3", { LinkDownedCounter: 1 }, []],
    ["0xa 3", { LinkDownedCounter: 2 }, [`flapping fault ${UPLINK}`]],
    ["0xa 1", { LinkDownedCounter: 2, PortXmitDiscards: 900 }, []],
    ["0xa 1", { LinkDownedCounter: 3 }, [`flapping fault ${CN1}`]],
    ["0xa 1", { LinkDownedCounter: 1, SymbolErrorCounter: 900 }, [`errors notice ${CN1}`]],
    ["0xa 1", { LinkDownedCounter: 1, PortRcvErrors: 900 }, [`errors fault ${CN1}`]],
    ["0xa 3", { PortXmitDiscards: 900 }, [`congested notice ${UPLINK}`]],
    ["0xa 3", { PortXmitDiscards: 900, PortXmitWait: 2e9 }, [`congested notice ${UPLINK}`]],
    ["0xa 3", { PortXmitWait: 9e6 }, []],
    ["0x11 1", { PortXmitWait: 2e9 }, ["congested notice cn1 mlx5_0[1] to leaf[1]"]],
  ])("%s gains %j", (port, totals, found) => {
    expect(examine(clean, ibqueryerrors({ [port]: totals })).found).toEqual(found);
  });

  test("a drop that both ends count is one drop", () => {
    const both = { "0xa 3": { LinkDownedCounter: 1 }, "0xb 1": { LinkDownedCounter: 1 } };
    const { found, said } = examine(clean, ibqueryerrors(both));
    expect(found).toEqual([]);
    expect(said).toMatch("Too little grew to make a finding: leaf[3] went down 1 more time");
  });

  test.each([
    [20, 1, 1],
    [20, 30, 0],
    [100, 300, 1],
  ])("%d errors in %d days make %d findings", (count, days, findings) => {
    expect(examine(at(0, clean), at(days * DAY, symbols(count))).found).toHaveLength(findings);
  });

  test("waiting counts by its rate where there are times", () => {
    const waited = ibqueryerrors({ "0xa 3": { PortXmitWait: 6e8 } });
    expect(examine(at(0, clean), at(7 * DAY, waited)).found).toEqual([]);
    expect(examine(at(0, clean), at(60, waited)).findings[0].evidence).toBe(
      "leaf[3] waited to send for 600,000,000 more ticks, 10,000,000 a second.",
    );
  });

  test("where every port waits, only one that stands out is congested", () => {
    const hosts = range(24).map((n) => `n${n}`);
    const page = (ticks) =>
      hosts
        .map(
          (host, n) =>
            `node_infiniband_port_transmit_wait_total{instance="${host}",port="1"} ${ticks(n)}\n`,
        )
        .join("");
    const readings = readingsOf(
      page(() => 0),
      page((n) => (n === 7 ? 3e9 : 1e8)),
    );
    const { findings, notes } = examineCounters(star(...hosts), readings);
    expect(findings.map(({ ends }) => ends[0].node)).toEqual(["n7"]);
    expect(notes.join()).toMatch("Waiting is common on this fabric");
  });

  test.each([
    ["PortXmitData", 0.95, [`congested notice ${UPLINK}`]],
    ["PortRcvData", 0.95, ["congested notice spine[1] to leaf[3]"]],
    ["PortXmitData", 0.8, []],
  ])("%s at %d of the capacity", (field, share, expected) => {
    const words = (12.5e9 * share * 10) / 4;
    const rounds = [0, 1, 1 + words].map((total, round) =>
      at(10 * round, perfquery(1, 3, { [field]: total }, "Port extended")),
    );
    const { found, findings } = examine(rounds.join(""));
    expect(found).toEqual(expected);
    for (const { evidence, during } of findings) {
      expect(evidence).toMatch("sent at 95% of what 4xEDR can carry.");
      expect(during?.from).toEqual(new Date("2024-03-01T00:00:10Z"));
    }
  });
});

describe("limits and resets", () => {
  test.each([
    ["ExcessiveBufferOverrunErrors", 15, "errors"],
    ["LinkDownedCounter", 255, "flapping"],
    ["SymbolErrorCounter", 65535, "errors"],
    ["PortXmitWait", 4294967295, "congested"],
  ])("%s at %d leaves its cable unjudged", (field, limit, kind) => {
    const stuck = ibqueryerrors({ "0xa 3": { [field]: limit } });
    const { found, checked, judged, said } = examine(at(0, stuck), at(60, stuck));
    expect([found, checked]).toEqual([[], { ...ALL, [kind]: 2 }]);
    expect(judged[kind].filter(Boolean)).toHaveLength(4);
    expect(said).toMatch(
      `${field} is stuck at its limit of ${limit.toLocaleString("en")} on leaf[3]`,
    );
  });

  test("a counter of 64 bits passes that value", () => {
    const { findings, notes } = examine(symbols("65535 (63.999K)"), symbols("65635 (64.097K)"));
    expect([findings[0].evidence, notes]).toEqual(["leaf[3] counted 100 more symbol errors.", []]);
  });

  test.each([
    [35, 65535, "65,500 more symbol errors. Its SymbolErrorCounter is stuck at its limit."],
    [5000, 40, "40 more symbol errors. Its SymbolErrorCounter was reset in between."],
  ])("from %d to %d is a least figure", (before, after, words) => {
    expect(examine(symbols(before), symbols(after)).findings[0].evidence).toBe(
      `leaf[3] counted at least ${words}`,
    );
  });

  test("a reset is never silently clean", () => {
    const { found, checked, said } = examine(symbols(5000), clean);
    expect([found, checked.errors]).toEqual([[], 2]);
    expect(said).toMatch(
      "Counters were reset on leaf[3], or else the readings are in the wrong order",
    );
  });
});

describe("what ibqueryerrors leaves out", () => {
  test("a threshold hides the earlier total", () => {
    const options = { thresholds: "[SymbolErrorCounter = 100]" };
    const slight = examine(ibqueryerrors({}, options), symbols(101, options));
    expect([slight.found, slight.checked]).toEqual([[], { flapping: 3, congested: 3 }]);
    expect(slight.said).toMatch("hid SymbolErrorCounter up to 100");
    expect(examine(ibqueryerrors({}, options), symbols(500, options)).findings[0].evidence).toMatch(
      "at least 400 more",
    );
  });

  test("a suppressed counter is not 0", () => {
    const blind = ibqueryerrors({}, { suppressed: "SymbolErrorCounter" });
    for (const later of [symbols(500), blind]) {
      expect(examine(blind, later)).toMatchObject({
        found: [],
        checked: { flapping: 3, congested: 3 },
      });
      expect(examine(blind, later).checked.errors).toBeUndefined();
    }
  });

  test("--switch says nothing of adapters", () => {
    const switches = ibqueryerrors({ "0xa 3": { PortXmitWait: 5 } }, { nodes: 2 });
    const { found, said } = examine(
      switches,
      ibqueryerrors({ "0xa 3": { PortXmitWait: 6 }, "0x11 1": { PortRcvErrors: 500 } }),
    );
    expect(found).toEqual([]);
    expect(said).toMatch("2 cables had counters at one end only");
  });

  test("a run on one node that lists nothing covers nothing", () => {
    const one = ibqueryerrors({}, { nodes: 1 });
    expect(examine(one, one).checked).toEqual({});
  });

  test.each([
    [
      "ibwarn: [7] print_errors: IB_GSI_PORT_COUNTERS query failed on leaf, Lid 1 port 255\n",
      /reported/,
    ],
    ["", /1 request for counters failed/],
  ])("old errors do not come back as new after a failed query", (warning, note) => {
    const { found, said } = examine(
      symbols(500),
      warning + ibqueryerrors({}, { failures: 1 }),
      symbols(501),
    );
    expect(found).toEqual([]);
    expect(said).toMatch(note);
  });

  test("a failed query of a switch covers its ports that have no cable", () => {
    const warning = "ibwarn: [7] print_errors: query failed on leaf, Lid 1 port 255\n";
    const later = ibqueryerrors({ "0xa 7": { SymbolErrorCounter: 311 } });
    const { said } = examine(warning + ibqueryerrors({}, { failures: 1 }), later);
    expect(said).toMatch("leaf[1], leaf[2], leaf[3] and leaf[7] are in only one");
    expect(said).not.toMatch("311");
  });

  describe("after a run that may have missed a node", () => {
    const host = (count, options?) =>
      ibqueryerrors({ "0x11 1": { PortRcvErrors: count } }, options);
    const short = ibqueryerrors({}, { nodes: 3 });
    const unknownLid = "ibwarn: [7] print_errors: query failed on cn1 mlx5_0, Lid 77 port 1\n";

    test.each([
      ["asked fewer nodes", short],
      ["had a failed query", ibqueryerrors({}, { failures: 1 })],
      ["failed at an unknown LID", unknownLid + ibqueryerrors({}, { failures: 1 })],
    ])("its errors may be old, if the run %s", (_, earlier) => {
      const { found, findings } = examine(earlier, host(300), host(301));
      expect(found).toEqual([`errors notice ${CN1}`]);
      expect(findings[0].evidence).toMatch("That may be old");
    });

    test.each([
      ["they grow again", [short, host(300), host(320)]],
      ["a run before was whole", [clean, short, host(300)]],
      ["the run listed the node", [host(1, { nodes: 3 }), host(300)]],
      ["every run lacks as many", [short, host(300, { nodes: 3 })]],
      [
        "every run fails as often",
        [ibqueryerrors({}, { failures: 1 }), host(300, { failures: 1 })],
      ],
    ])("they are new if %s", (_, runs) => {
      expect(examine(...runs).found).toEqual([`errors fault ${CN1}`]);
    });

    test.each([
      [17, "fault"],
      [9, "notice"],
    ])("with %i of 18 ports asked, a switch's errors are a %s", (ports, severity) => {
      const earlier = short.replace("18 ports checked", `${ports} ports checked`);
      expect(examine(earlier, symbols(300)).findings).toMatchObject([{ severity }]);
    });

    test("one note tells of all the runs, and a node that is gone is not said to be reset", () => {
      const { notes } = examine(host(300, { nodes: 5 }), short, short);
      expect(notes.slice(0, 2)).toEqual([
        "ibqueryerrors asked 3 to 5 nodes, and the topology has 4. A node that it did not reach looks clean.",
        expect.stringMatching(
          /lacks totals that cn1 mlx5_0.1. had before. Either it did not reach/,
        ),
      ]);
    });
  });

  test("lost lines do not pass for clean ports", () => {
    const { checked, said } = examine(clean, symbols(500).split("\n").slice(2).join("\n"));
    expect(checked).toEqual({});
    expect(said).toMatch("Lines were lost");
  });
});

describe("mismatched readings", () => {
  test("another fabric is refused", () => {
    expect(() => examine(clean, ibqueryerrors({ "0xfff 1": { PortRcvErrors: 1 } }))).toThrow(
      /^2.txt: .*another fabric/,
    );
    expect(() => examine(symbols(5).replace('""', '"spine"'))).toThrow("another fabric");
    expect(() => examine(perfquery(77, 1, { PortRcvErrors: 1 }))).toThrow('"Lid 77"');
    const oneMore = ibqueryerrors({ "0xfff 7": { PortRcvErrors: 1 } }, { nodes: 5 });
    expect(() => examine(oneMore, oneMore.replace("== 1]", "== 99]"))).toThrow("another fabric");
    const larger = ibqueryerrors({}, { nodes: 900 });
    expect(examine(larger, larger).checked).toEqual({});
  });

  test("a GUID under another name is of another fabric only if the size differs too", () => {
    const hosts = range(20).map((n) => `n${n}`);
    const run = (name, nodes) =>
      withNodeNames(readingsOf(symbols(5, { nodes }).replace('""', `"${name}"`)), { "0xa": "n3" });
    const check = (name, nodes) => () => examineCounters(star(...hosts), run(name, nodes));
    expect(check("other", 9)).toThrow("another fabric");
    expect(check("other", 21)).not.toThrow();
    expect(check("MF0;n3:MQM8700/U1", 9)).not.toThrow();
  });

  test("the only node with errors may since have left the fabric", () => {
    const gone = ibqueryerrors({ "0xfff 1": { PortRcvErrors: 900 } }, { nodes: 5 });
    const { checked, said } = examine(gone, clean);
    expect(checked).toEqual(ALL);
    expect(said).toMatch('does not have 1 port as the counters name them, on "0x0000000000000fff"');
  });

  test("the wrong order is refused", () => {
    const [earlier, later] = [5, 50].map((count) =>
      ibqueryerrors({
        "0xa 1": { PortRcvErrors: count },
        "0xa 2": { PortRcvErrors: 7 },
        "0xa 3": { PortRcvErrors: count },
      }),
    );
    expect(() => examine(later, earlier)).toThrow("Give the earliest file first");
    expect(examine(at(0, later), at(60, earlier)).said).toMatch(
      "were reset on leaf[1] and leaf[3].",
    );
  });

  test("a copy is no second reading", () => {
    const { checked, said } = examine(symbols(5), symbols(5));
    expect(checked).toEqual({});
    expect(said).toMatch("as in a copy");
  });

  test("perfquery covers only the ports in both readings", () => {
    const port = (number, errors) => perfquery(1, number, { PortRcvErrors: errors });
    const { found, checked, said } = examine(port(1, 0) + port(2, 0), port(2, 1) + port(3, 900));
    expect([found, checked]).toEqual([[], { errors: 1 }]);
    expect(said).toMatch("Those of leaf[1] and leaf[3] are in only one of them");
  });

  test("the details of receive errors can show a fault, but cannot clear a cable", () => {
    const details = (count) =>
      perfquery(1, 3, { PortLocalPhysicalErrors: count }, "PortRcvErrorDetails");
    expect(examine(details(0), details(1)).checked).toEqual({});
    expect(examine(details(0), details(50)).found).toEqual([`errors fault ${UPLINK}`]);
  });

  test("two tools are compared only if neither has two readings", () => {
    const direct = (count) => perfquery(1, 3, { SymbolErrorCounter: count });
    const mixed = examine(symbols(40), direct(500));
    expect(mixed.findings[0].evidence).toMatch("460 more");
    expect(mixed.said).toMatch("different tools");
    expect(examine(symbols(500), direct(40)).found).toEqual([]);
    expect(examine(symbols(40), direct(900), symbols(41), direct(901)).found).toEqual([]);
    expect(examine(symbols(40), direct(40), symbols(90), direct(91)).found).toHaveLength(1);
  });
});

test.skipIf(!hasShared).each(["later", "later-ports"])(
  "the sick fabric, with %s",
  async (later) => {
    const file = (name) => shared(`data/sick-fabric/${name}`);
    const counters = await readPortCounters(
      ["earlier", later].map((name) => file(`${name}.ibqueryerrors`)),
    );
    const { findings, checked } = fabricHealth(await readTopology(file("today.ibnetdiscover")), {
      counters,
    });
    expect(findings.filter(({ kind }) => kind in ALL).map(summarise)).toEqual([
      "flapping fault leaf07[3] to cn051 mlx5_0[1]",
      "errors fault spine1[5] to leaf05[9]",
      "congested notice leaf01[9] to spine1[1]",
    ]);
    expect(checked).toMatchObject({ errors: 95, flapping: 95, congested: 95 });
  },
);
