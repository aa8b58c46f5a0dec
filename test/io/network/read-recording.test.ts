import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readRecording } from "../../../kernel-lib/src/io/network/read-recording";
import { readTopology } from "../../../kernel-lib/src/io/network/read-topology";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import {
  framesFromBytes,
  type RecordingOptions,
} from "../../../kernel-lib/src/network/counters/from-bytes";
import { linksOf, nodeFinder } from "../../../kernel-lib/src/network/topology/find";
import { counterIn, star } from "../../support/counters";
import { countedReads, mutationsOf } from "../../support/mutations";
import { hasShared, shared } from "../../support/shared";

const topology = star("a", "b");
const read = (text: string, options?: RecordingOptions) =>
  framesFromBytes(topology, { name: "run.txt", bytes: Buffer.from(text) }, options);
const summary = (text: string, options?: RecordingOptions) =>
  read(text, options).map(({ counters }) =>
    counters.map(({ name, unit, nodes }) => `${name} ${nodes.values.join()} ${unit}`).join("; "),
  );

const WIDE = `time,node,port,heat (°C),packets_total
2024-03-01T10:00:00Z,a,1,50,18446744073709551000
2024-03-01T10:00:01Z,b,1,60,0
2024-03-01T10:00:10Z,a,1,51.5,18446744073709551030
2024-03-01T10:00:12Z,b,1,,22
`;
const block = (lid: number, fields: object, kind = "") =>
  `# Port ${kind}counters: Lid ${lid} port 1 (CapMask: 0x1)\n` +
  Object.entries(fields)
    .map(([name, value]) => `${name}:......${value}\n`)
    .join("");
const PERFQUERY = `1700000000\n${block(4, { PortXmitData: 10 })}1700000002\n${block(4, { PortXmitData: 60 })}`;
const nodes = { "Lid 4": "a" };

describe("tables", () => {
  test("a wide one has exact totals, and one frame for nodes read at about the same time", () => {
    expect(summary(WIDE)).toEqual([
      "packets NaN,NaN,NaN packets/s; heat 50,60,NaN °C",
      "packets 3,2,NaN packets/s; heat 51.5,NaN,NaN °C",
    ]);
  });

  test("totals stay exact when a bad row is left out", () => {
    const text = WIDE.replace("\n", "\n2024-03-01T09:00:00Z,a,1,1,oops\n");
    expect(summary(text, { skipBadRows: true })).toEqual(summary(WIDE));
  });

  test("a long one may have labelled frames, directions and decimal commas", () => {
    const text =
      "frame;host;port;direction;counter;value;unit\nsolve;a;1;rx;bytes;1,5;MB\nhalo;b;1;;bytes;2;MB\n";
    expect(summary(text)).toEqual(["bytes NaN,NaN,1.5 MB", "bytes NaN,2,NaN MB"]);
    expect(read(text).map(({ label }) => label)).toEqual(["solve", "halo"]);
  });

  test("rows may be objects, in any order", async () => {
    const rows = [9n, 1n].map((sent) => ({
      time: new Date(1.7e12 + Number(sent) * 500),
      node: "a",
      sent: 2n ** 60n + sent,
    }));
    const [frame] = await readRecording(topology, rows, { cumulative: ["sent"] });
    expect(counterIn(frame, "sent").nodes.values[0]).toBe(2);
  });

  test.each([
    ["node,x\na,1\na,2\n", /line 3: "a" has a second value/],
    ["node,counter,value\na,x,much\n", /line 2, column "value"/],
    ["node,direction,x\na,up,1\n", /line 2: The direction/],
    ["where,x\na,1\n", /no node column/],
    ["node,x\nz,1\n", /1 series matches no node: "z"/],
    ["node,x\n", /no counters/],
  ])("%j is refused", (text, message) => expect(() => read(text)).toThrow(message));
});

describe("perfquery", () => {
  test("counts data in words, over the times between its outputs", () => {
    expect(summary(PERFQUERY, { nodes })).toEqual(["bytes 100,NaN,NaN bytes/s"]);
  });

  test("saturates at each counter's own width, unless the extended one was read too", () => {
    const basic = block(4, { PortXmitData: 4294967295, PortRcvErrors: 65535 });
    const gaps = read(basic, { nodes })[0].counters.map((counter) => counter.nodes.gaps?.[0]);
    expect(gaps).toEqual([Gap.saturated, Gap.saturated]);
    const both = block(4, { PortXmitData: 5e9 }, "extended ") + basic;
    expect(counterIn(read(both, { nodes })[0], "bytes").nodes.values[0]).toBe(2e10);
  });

  test("finds nodes that know their LIDs", () => {
    const known = {
      ...topology,
      nodes: topology.nodes.map((node, at) => ({ ...node, lids: [3 + at] })),
    };
    const [frame] = framesFromBytes(known, { name: "run.txt", bytes: Buffer.from(PERFQUERY) });
    expect([...counterIn(frame, "bytes").nodes.values]).toEqual([NaN, 100, NaN]);
  });

  test("a bad value gets its line", () => {
    expect(() => read(block(4, { PortXmitPkts: "1x" }))).toThrow(
      'run.txt, line 2: PortXmitPkts is "1x"',
    );
  });
});

test("a damaged recording is refused, or gives no infinite value and no negative rate", () => {
  const answer =
    '{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"instance":"a"},"values":[[1,"2"]]}]}}';
  const pieces = [",", "\n", '"', "#", ":", "-", "9", "e", "{", "]", " "];
  const reads = countedReads();
  const property = fc.property(mutationsOf([WIDE, PERFQUERY, answer], pieces), (text) => {
    const counters = reads
      .unlessRefused(() => read(text, { nodes }))
      ?.flatMap((frame) => frame.counters);
    for (const { unit, nodes } of counters ?? []) {
      expect(
        nodes.values.some((value) => value === Infinity || (value < 0 && unit.endsWith("/s"))),
      ).toBe(false);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(reads.share()).toBeGreaterThan(0.1);
});

describe.skipIf(!hasShared)("real recordings", () => {
  const numberAfter = (file: string, start: string) =>
    Number(
      readFileSync(file, "utf8")
        .split(start)[1]
        .match(/\d[\d.e+]*/)?.[0],
    );

  test("perfquery output goes on both directions of a switch's cable", async () => {
    const fabric = await readTopology(shared("data/infiniband/ports.ibnetdiscover"));
    const file = shared("data/infiniband/perfquery.txt");
    const [frame] = await readRecording(fabric, file);
    const [link] = linksOf(fabric, nodeFinder(fabric)("ib-i1l1s01")[0]);
    const { links } = counterIn(frame, "bytes");
    expect(links?.values[link]).toBe(4 * numberAfter(file, "PortXmitData"));
    expect(links?.values[fabric.links.reverse[link]]).toBe(4 * numberAfter(file, "PortRcvData"));
  });

  test("an extended counter passes 32 bits", async () => {
    const file = shared("data/infiniband/perfquery-extended.txt");
    const [frame] = await readRecording(topology, file, { nodes: { "Lid 1": "a" } });
    expect(counterIn(frame, "bytes").nodes.values[0]).toBe(4 * numberAfter(file, "PortXmitData"));
  });

  test("node_exporter's pages, whose data is in bytes already", async () => {
    const ethernet = shared("data/prometheus/node-exporter.txt");
    const [plain] = await readRecording(topology, ethernet, { nodes: { "node-exporter": "a" } });
    const packets = numberAfter(ethernet, 'transmit_packets_total{device="xp"}');
    const [ring] = await readRecording(star("node-exporter"), ethernet, { devices: ["xp"] });
    expect(counterIn(ring, "packets").nodes.values[0]).toBe(packets);
    expect(counterIn(plain, "packets").nodes.values[0]).toBeGreaterThan(packets);

    const fabric = shared("data/prometheus/node-exporter-infiniband.txt");
    const [frame] = await readRecording(topology, fabric, {
      locate: ({ device, port }) =>
        device === "mlx4_0" && port === "1" ? { node: "a", port } : undefined,
    });
    expect(counterIn(frame, "bytes").nodes.values[0]).toBe(
      numberAfter(fabric, 'port_data_transmitted_bytes_total{device="mlx4_0",port="1"}'),
    );
    expect(counterIn(frame, "stalls").nodes.gaps?.[0]).toBe(Gap.saturated);
  });

  test("an answer to query_range has a frame for each step", async () => {
    const file = shared("data/prometheus/query-range.json");
    const { values, metric } = JSON.parse(readFileSync(file, "utf8")).data.result[0];
    const frames = await readRecording(topology, file, {
      locate: ({ instance, device }) =>
        instance === metric.instance && device === metric.device ? { node: "a" } : undefined,
    });
    expect(
      frames.map(({ time = 0, counters }) => [time / 1000, String(counters[0].nodes.values[0])]),
    ).toEqual(values);
  });
});
