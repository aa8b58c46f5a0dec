import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  hasLocalCounters,
  localMachine,
  machineAt,
} from "../../../kernel-lib/src/io/network/local-machine";
import { toFrames } from "../../../kernel-lib/src/network/counters/frame-builder";
import { counterIn, serve } from "../../support/counters";
import { infinibandTree } from "../../support/prometheus";

const { signal } = new AbortController();

function emptyRoot() {
  const root = mkdtempSync(path.join(tmpdir(), "fleetlens-root-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return root;
}

test("reads interfaces and adapters, each port on its own cable", async () => {
  const root = emptyRoot();
  mkdirSync(path.join(root, "proc/net"), { recursive: true });
  const tree = infinibandTree(path.join(root, "sys"));
  const setTotals = (step: number) => {
    const numbers = Array.from({ length: 16 }, (_, column) => step * (column + 1)).join(" ");
    writeFileSync(
      path.join(root, "proc/net/dev"),
      ["eth0", "veth1", "ib0"].map((name) => `  ${name}:${numbers}\n`).join(""),
    );
    tree.set("port_xmit_data", 2n ** 60n + BigInt(100 * step));
  };
  setTotals(0);
  const { topology, source } = machineAt(root, "me");
  const before = { ...(await source.read(signal)), time: 0 };
  setTotals(1);
  const [frame] = toFrames(topology, [before, { ...(await source.read(signal)), time: 1000 }]);
  expect(topology.nodes.map(({ name }) => name)).toEqual(["me", "beyond mlx5_0/1", "beyond eth0"]);
  expect([...counterIn(frame, "bytes").nodes.values]).toEqual([409, 0, 1]);
  expect([...counterIn(frame, "packets").nodes.values]).toEqual([10, 0, 2]);
});

test("says when the system offers nothing", () => {
  expect(() => machineAt(emptyRoot(), "me")).toThrow("offers no network counters");
});

test.skipIf(process.platform !== "linux")("sees this machine's own traffic", async () => {
  expect(hasLocalCounters()).toBe(true);
  const { topology, source } = localMachine();
  const before = { ...(await source.read(signal)), time: 0 };
  await (
    await fetch(`http://${await serve((_, response) => response.end(Buffer.alloc(5e6)))}`)
  ).arrayBuffer();
  const [frame] = toFrames(topology, [before, { ...(await source.read(signal)), time: 1000 }]);
  expect(counterIn(frame, "bytes").nodes.values[0]).toBeGreaterThan(5e6);
});
