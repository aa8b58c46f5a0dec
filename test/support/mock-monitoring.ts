import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const HOSTS = ["cn1", "cn2"];

/**
 * A stand-in on loopback for both Prometheus and an exporter. Unlike a real server that has just
 * started, it has a past: any query gives a series for each host, over any period.
 */
export async function startMockMonitoring() {
  let requests = 0;
  const server = createServer(async (request, response) => {
    requests++;
    const { pathname, search } = new URL(request.url!, "http://127.0.0.1");
    if (pathname === "/metrics") {
      response.end(`node_network_transmit_packets_total{device="eth0"} ${Date.now()}\n`);
      return;
    }
    if (pathname.endsWith("/metadata")) {
      response.end(JSON.stringify({ status: "success", data: {} }));
      return;
    }
    const given = new URLSearchParams((await text(request)) || search);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ status: "success", data: answer(given) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: () => requests,
    close: () => once(server.close(), "close"),
  };
}

function answer(given: URLSearchParams) {
  const isUp = given.get("query")!.startsWith("up{");
  const point = (time: number, index = 0) => [time, String(isUp ? 1 : 50 + (index % 3))];
  const series = (points: object) =>
    HOSTS.map((host) => ({
      metric: { instance: `${host}:9100`, chip: "cpu", sensor: "temp1" },
      ...points,
    }));
  if (!given.has("step")) {
    return { resultType: "vector", result: series({ value: point(Date.now() / 1000) }) };
  }
  const [start, end] = ["start", "end"].map((name) => Number(given.get(name)));
  const step = Number(given.get("step")!.replace(/ms$/, "")) / 1000;
  const length = Math.floor((end - start) / step) + 1;
  const values = Array.from({ length }, (_, index) => point(start + index * step, index));
  return { resultType: "matrix", result: series({ values }) };
}
