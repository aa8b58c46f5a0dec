import { expect, test } from "vitest";
import { exporters } from "../../../kernel-lib/src/io/prometheus/exporters";
import { targetsOf } from "../../../kernel-lib/src/io/prometheus/exporters-targets";
import { serve } from "../../support/counters";

const { signal } = new AbortController();
const metrics = { load: "node_load1" };
const named = (count: number, address: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, address]));

test("targets are hostlists or URLs", () => {
  const given = ["n[08-09],m:80", "https://s[1-2]:9315/ib", "[::1]", "n08"];
  expect(targetsOf(given, 9100).map(({ url }) => url.href)).toEqual([
    "http://n08:9100/metrics",
    "http://n09:9100/metrics",
    "http://m/metrics",
    "https://s1:9315/ib",
    "https://s2:9315/ib",
    "http://[::1]:9100/metrics",
  ]);
  expect(() => targetsOf("http://me:hush[@n1", 9100)).toThrow(/^(?!.*hush).*environment/);
  expect(() => targetsOf("", 9100)).toThrow("hostlist");
});

test("only so many targets are asked at once", async () => {
  const waiting: (() => void)[] = [];
  let most = 0;
  const address = await serve((_, response) => {
    most = Math.max(
      most,
      waiting.push(() => response.end("node_load1 2\n")),
    );
    if (waiting.length === 3) setTimeout(() => waiting.splice(0).forEach((answer) => answer()), 30);
  });
  const { readings } = await exporters(named(12, address), {
    metrics,
    concurrency: 3,
    timeoutSeconds: 30,
  }).read(signal);
  expect([readings?.length, most]).toEqual([12, 3]);
});

test("each bad target is down with its own cause, and the rest are read", async () => {
  const pages: Record<string, string> = {
    "/good": "node_load1 2",
    "/html": "<html>",
    "/huge": "#".repeat(33e6),
    "/other": "a 1",
  };
  const address = await serve(({ url = "" }, response) =>
    response.writeHead(url in pages ? 200 : 500).end(pages[url]),
  );
  const targets = Object.fromEntries(
    ["good", "html", "huge", "other", "broken"].map((name) => [name, `${address}/${name}`]),
  );
  const {
    readings,
    down = [],
    notes,
  } = await exporters(targets, { metrics, timeoutSeconds: 30 }).read(signal);
  expect(readings).toMatchObject([{ node: "good", value: 2 }]);
  expect(Object.fromEntries(down.map(({ node, cause }) => [node, cause]))).toEqual({
    html: expect.stringContaining("not a metric"),
    huge: expect.stringContaining("limit of 32 MB"),
    broken: expect.stringContaining("500"),
  });
  expect(notes).toEqual(['None of the chosen metrics is offered by "other".']);
});

test("targets that hang take turns, and come back", async () => {
  let hangs = true;
  const address = await serve((_, response) => void (hangs || response.end("node_load1 2")));
  const source = exporters(named(4, address), { metrics, concurrency: 2, timeoutSeconds: 0.5 });
  expect((await source.read(signal)).down?.map(({ cause }) => cause)).toEqual(
    Array(4).fill(expect.stringContaining("within 0.5 s")),
  );
  hangs = false;
  expect((await source.read(signal)).down?.length).toBeGreaterThanOrEqual(2);
  await expect.poll(async () => (await source.read(signal)).down, { timeout: 20_000 }).toEqual([]);
});
