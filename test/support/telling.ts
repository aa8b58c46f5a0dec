import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";
import { randomLcg, randomNormal } from "d3-random";
import { onTestFinished } from "vitest";

export const night = (index: number) => new Date(Date.UTC(2024, 0, 1 + index));

/** The nodes are at half of a metric from night `from` up to, not including, night `to`. */
export interface Planted {
  nodes: string[];
  from: number;
  to?: number;
  metric?: "gflops" | "bandwidth";
}

export const NODES = Array.from({ length: 12 }, (_, at) => `n${String(at + 1).padStart(2, "0")}`);

/** Synthetic: each node runs once a night, a minute after the one before. More nights only add rows. */
export function halvedRows(nights: number, faults: Planted[] = [], nodes = NODES) {
  const noise = randomNormal.source(randomLcg(0.5))(1, 0.003);
  return Array.from({ length: nights }, (_, index) =>
    nodes.map((node, place) => {
      const value = (name: string, level: number) => {
        const hits = faults.filter(
          ({ nodes: own, from, to = Infinity, metric = "gflops" }) =>
            metric === name && own.includes(node) && index >= from && index < to,
        );
        return (level * noise()) / 2 ** hits.length;
      };
      const time = new Date(+night(index) + (120 + place) * 60_000);
      const values = { gflops: value("gflops", 3000), bandwidth: value("bandwidth", 200) };
      return { cluster: "c", node, time, ...values };
    }),
  ).flat();
}

/** Gives paths in a folder that lasts as long as the test. */
export function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-told-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (name = "") => path.join(folder, name);
}

/** A server on loopback that keeps the JSON that it accepts, and repeats the path when it refuses. */
export async function receiver() {
  const own = { url: "", bodies: [], status: 200, isStuck: false, asked: 0 };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    own.asked++;
    if (own.isStuck) return;
    if (own.status === 200) own.bodies.push(body);
    response.writeHead(own.status).end(own.status === 200 ? "ok" : `No ${request.url}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  own.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks/s3cret`;
  return own;
}
