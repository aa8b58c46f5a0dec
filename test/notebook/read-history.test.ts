import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { provideKernelHost, type KernelHost, type Output } from "../../kernel-lib/src/kernel/host";
import { readHistory } from "../../kernel-lib/src/notebook/read-history";

// Sends a row every 20 ms, until its client leaves.
const server = createServer((_, response) => {
  let time = 0;
  response.write("node,time,x\n");
  const timer = setInterval(() => response.write(`a,${++time},1\n`), 20);
  response.on("close", () => clearInterval(timer));
});
const endless = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}/m.csv`;
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server.close().closeAllConnections());

let outputs: unknown[][];
let interruption: { aborted: boolean };
beforeEach(() => {
  outputs = [];
  interruption = { aborted: false };
  const display = ({ data }: Output) => {
    const texts = [data["text/plain"]];
    outputs.push(texts);
    return { update: (output: Output) => texts.push(output.data["text/plain"]) };
  };
  provideKernelHost({ display, interruption: () => interruption } as unknown as KernelHost);
});

test("a quick load shows nothing, unless asked for its report", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  const rows = [{ node: "a", time: 1, x: 1 }];
  await readHistory(rows);
  expect([outputs, printed.mock.calls]).toEqual([[], []]);
  await readHistory(rows, { verbose: true });
  expect(printed.mock.calls).toEqual([[expect.stringContaining("1 row read")]]);
  printed.mockRestore();
});

test("a long load updates one output, and stops when the kernel is interrupted", async () => {
  const load = readHistory(endless());
  await vi.waitUntil(() => outputs[0]?.length > 1, { timeout: 20_000 });
  interruption.aborted = true;
  await expect(load).rejects.toThrow("The load was interrupted.");
  expect(outputs).toHaveLength(1);
  expect(outputs[0].slice(-2)).toEqual([expect.stringMatching(/^Read 1 MB: .*m\.csv/), ""]);
}, 30_000);

test("a signal stops a load with its reason", async () => {
  const stop = new AbortController();
  const onProgress = () => stop.abort(new Error("Enough."));
  await expect(readHistory(endless(), { signal: stop.signal, onProgress })).rejects.toThrow(
    "Enough.",
  );
});
