import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { readPortCounters } from "../../../kernel-lib/src/io/network/read-port-counters";
import { PrometheusClient } from "../../../kernel-lib/src/io/prometheus/client";
import { prometheus } from "../../../kernel-lib/src/io/prometheus/prometheus";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import { toFrames } from "../../../kernel-lib/src/network/counters/frame-builder";
import { serve, star } from "../../support/counters";

// What the real server does is in test/e2e. These are the answers it cannot be made to give.
const { signal } = new AbortController();
const queries = { load: "load" };
const vector = (series: [object, string][], warnings?: string[]) =>
  JSON.stringify({
    status: "success",
    data: {
      resultType: "vector",
      result: series.map(([metric, value]) => ({ metric, value: [1, value] })),
    },
    warnings,
  });
const answering = async (answer: (query: string) => string) =>
  `http://${await serve(async (request, response) => response.end(answer(new URLSearchParams(await text(request)).get("query") ?? "")))}`;

afterEach(() => void vi.unstubAllEnvs());

test("a dead target is stale although its rate goes on, unless it serves another job", async () => {
  const [a, b] = ["a", "b"].map((instance) => ({ instance, job: "node" }));
  const url = await answering((query) =>
    query === "load"
      ? vector(
          [
            [a, "1"],
            [b, "2"],
            [{ ...a, instance: "hub" }, "+Inf"],
          ],
          ["partial response"],
        )
      : vector([
          [a, "0"],
          [b, "1"],
          [{ ...b, job: "gpu" }, "0"],
        ]),
  );
  const [{ counters, notes }] = toFrames(star("a", "b"), [
    await prometheus(url, { queries }).read(signal),
  ]);
  expect([...counters[0].nodes.values]).toEqual([NaN, 2, NaN]);
  expect([...(counters[0].nodes.gaps ?? [])]).toEqual([Gap.stale, Gap.missing, Gap.missing]);
  expect(notes).toContain("Prometheus warns: partial response.");
});

test("an exporter of many switches takes them all down with it", async () => {
  const target = { instance: "manager", job: "fabric" };
  let isUp = true;
  const url = await answering((query) => {
    if (query !== "load") return vector([[target, isUp ? "1" : "0"]]);
    return vector(isUp ? ["s1", "s2"].map((guid) => [{ ...target, guid, number: "7" }, "1"]) : []);
  });
  const source = prometheus(url, { queries, labels: { node: "guid", port: "number" } });
  expect((await source.read(signal)).readings?.[0]).toMatchObject({ node: "s1", port: "7" });
  isUp = false;
  await source.read(signal);
  expect((await source.read(signal)).down?.map(({ node }) => node)).toEqual(["s1", "s2"]);
});

test.each([
  [
    422,
    '{"status":"error","errorType":"execution","error":"too many samples"}',
    /execution.*too many samples/,
  ],
  [503, '{"status":"error","errorType":"timeout","error":"timed out"}', /timeout.*shorter range/],
  [503, "Service Unavailable", /503.*Try again later/],
  [401, "", /401.*FLEETLENS_PROMETHEUS_TOKEN/],
  [401, "no org id\n", /several tenants.*FLEETLENS_PROMETHEUS_TENANT/],
  [422, '{"status":"error","errorType":"422","error":"cannot parse"}', /Correct the query/],
  [422, "cannot parse", /refused the query. Correct it/],
  [302, "", /302/],
  [200, "<html>Sign in</html>", /not one of Prometheus's/],
])("explains %d %s", async (status, body, message) => {
  const address = await serve((_, response) =>
    response.writeHead(status, { location: "/" }).end(body),
  );
  await expect(prometheus(`http://${address}`).read(signal)).rejects.toThrow(message);
});

test("a partial answer has a warning", async () => {
  const url = await answering(() => vector([]).replace("{", '{"isPartial":true,'));
  const { notes } = await prometheus(url, { queries }).read(signal);
  expect(notes?.[0]).toMatch("answer is partial");
  await expect(readPortCounters({ prometheus: url })).rejects.toThrow("answer is partial");
});

test("tries again after a 429, but not for ever", async () => {
  let refusals = 2;
  const address = await serve((_, response) =>
    refusals-- > 0
      ? response.writeHead(429, { "retry-after": "0" }).end()
      : response.end(vector([[{}, "1"]])),
  );
  const client = new PrometheusClient(`http://${address}`);
  expect((await client.instant("up")).series).toHaveLength(1);
  refusals = 99;
  await expect(client.instant("up")).rejects.toThrow(/429.*Try again later/);
  expect(refusals).toBe(94);
});

test("waits 300 s for an answer", async () => {
  const url = await answering(() => vector([]));
  const timers = vi.spyOn(globalThis, "setTimeout");
  await new PrometheusClient(url).instant("up");
  expect(timers).toHaveBeenCalledWith(expect.any(Function), 300_000);
  timers.mockRestore();
});

test("dates a port's totals by their scrapes, and takes each scrape once", async () => {
  const metric = { instance: "cn1", device: "mlx5_0", port: "1" };
  const matrix = (...values) => {
    const result =
      values.length > 0
        ? [{ metric, values: values.map((value, step) => [1.7e9 + 60 * step, String(value)]) }]
        : [];
    return JSON.stringify({ status: "success", data: { resultType: "matrix", result } });
  };
  const url = await answering((query) => {
    if (query.startsWith("timestamp")) return matrix(1.7e9 - 5, 1.7e9 - 5, 1.7e9 + 85);
    return query === 'node_infiniband_port_data_transmitted_bytes_total{job="ib"}'
      ? matrix(40, 40, 80)
      : matrix();
  });
  const readings = await readPortCounters({
    prometheus: url,
    since: 1.7e9,
    until: 1.7e9 + 120,
    match: { job: "ib" },
  });
  expect(readings.map(({ time, ports }) => [time / 1000 - 1.7e9, ports[0].totals])).toEqual([
    [-5, { PortXmitData: 10 }],
    [85, { PortXmitData: 20 }],
  ]);
});

test("a target is not stale while another job scrapes it", async () => {
  const [dead, living] = ["one", "two"].map((job) => ({ instance: "a", job }));
  const url = await answering((query) =>
    vector([
      [dead, query === "load" ? "7" : "0"],
      [living, query === "load" ? "5" : "1"],
    ]),
  );
  expect(await prometheus(url, { queries }).read(signal)).toMatchObject({
    readings: [{ value: 5 }],
    down: [],
  });
});

test("gives up on a server that hangs, or when told to", async () => {
  const url = `http://${await serve(() => undefined)}`;
  await expect(prometheus(url, { timeoutSeconds: 0.05 }).read(signal)).rejects.toThrow(
    "within 0.05 s",
  );
  await expect(prometheus(url).read(AbortSignal.timeout(20))).rejects.toThrow("aborted");
});

test.each([
  [{ TOKEN: "hush-1" }, "Bearer hush-1"],
  [{ USER: "me", PASSWORD: "hush-2" }, `Basic ${btoa("me:hush-2")}`],
])("sends credentials from the environment, and never shows them", async (variables, header) => {
  for (const [name, value] of Object.entries(variables))
    vi.stubEnv(`FLEETLENS_PROMETHEUS_${name}`, value);
  const seen = new Set<string>();
  const address = await serve(({ method, url, headers }, response) => {
    const error = `${method} ${url} ${headers.authorization}`;
    seen.add(error);
    response.writeHead(400).end(JSON.stringify({ status: "error", error }));
  });
  const source = prometheus(`http://${address}/sub/?key=hush-3`, { queries });
  const error = await source.read(signal).catch((failure) => failure);
  expect([...seen]).toEqual([`POST /sub/api/v1/query?key=hush-3 ${header}`]);
  expect(error.message).toContain("POST /sub/api/v1/query?… B");
  expect(inspect([source, error], { depth: null })).not.toMatch(new RegExp(`hush|${header}`));
});

test("refuses bad settings before it asks anything", async () => {
  const url = await answering(() => vector([]));
  expect(() => prometheus(url.replace("//", "//me:hush@"))).toThrow(
    /^(?!.*hush).*environment variable/,
  );
  expect(() => prometheus(url, { match: { "a}b": "c" } })).toThrow("not a label's name");
  expect(() => prometheus(url, { metrics: { c: "rate(x[1m])" } })).toThrow(
    "belongs in the option queries",
  );
  expect(() => prometheus(url, { counters: ["packet" as "packets"] })).toThrow('"packets"');
  await expect(prometheus(url).range({ start: "soon" })).rejects.toThrow("option start");
  await expect(prometheus(url).range({ start: 0, step: 1 })).rejects.toThrow("longer step");
});
