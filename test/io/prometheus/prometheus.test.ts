import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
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
  [302, "", /302/],
  [200, "<html>Sign in</html>", /not one of Prometheus's/],
])("explains %d %s", async (status, body, message) => {
  const address = await serve((_, response) =>
    response.writeHead(status, { location: "/" }).end(body),
  );
  await expect(prometheus(`http://${address}`).read(signal)).rejects.toThrow(message);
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
