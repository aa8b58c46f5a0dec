import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import type { Frame } from "../../kernel-lib/src/network/counters/frame";
import { TopologyBuilder } from "../../kernel-lib/src/network/topology/builder";

/** Hosts around one switch, "hub", which is the last node. Link i leaves host i. */
export function star(...hosts: string[]) {
  const builder = new TopologyBuilder();
  for (const id of hosts) builder.addNode({ id, kind: "host" });
  const hub = builder.addNode({ id: "hub", kind: "switch" });
  hosts.forEach((_, host) => builder.addCable(host, hub));
  return builder.finish("star");
}

export function counterIn({ counters }: Frame, name: string) {
  const counter = counters.find((one) => one.name === name);
  if (!counter) throw new Error(`No ${name} among: ${counters.map((one) => one.name)}`);
  return counter;
}

/** A server on loopback that lasts as long as the test. Returns its `host:port`. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
