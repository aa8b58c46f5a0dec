import * as v from "valibot";
import { expect, test } from "vitest";
import { Endpoint } from "../../kernel-lib/src/notebook/endpoint";
import { loopbackKernel } from "../support/loopback-kernel";

function serving() {
  const kernel = loopbackKernel();
  const endpoint = new Endpoint(kernel.host);
  endpoint.serve("double", v.number(), (n) => ({ value: 2 * n, buffers: [Uint8Array.of(n)] }));
  endpoint.serve("fail", v.null(), () => Promise.reject(new Error("The job is gone.")));
  endpoint.serve("hang", v.null(), () => new Promise(() => undefined));
  return { kernel, endpoint, connection: kernel.connect(endpoint.id) };
}

test("each request gets its own answer, or its own error", async () => {
  const { connection } = serving();
  await expect(connection.request("fail")).rejects.toThrow("The job is gone.");
  await expect(connection.request("double", "3")).rejects.toThrow("Expected number");
  await expect(connection.request("constructor")).rejects.toThrow('offers no "constructor"');
  expect(await Promise.all([3, 4].map((n) => connection.request("double", n)))).toEqual([
    { value: 6, buffers: [Uint8Array.of(3)] },
    { value: 8, buffers: [Uint8Array.of(4)] },
  ]);
});

test("a notice reaches every view that is still there", async () => {
  const { kernel, endpoint, connection } = serving();
  const views = [connection, kernel.connect(endpoint.id), kernel.connect(endpoint.id)];
  const heard: unknown[] = [];
  views.forEach((view, index) => view.onNotice("news", (value) => heard.push([index, value])));
  views[1].close();
  await views[2].request("double", 1);
  endpoint.notify("other", 0);
  endpoint.notify("news", 7);
  await views[2].request("double", 1);
  expect(heard).toEqual([
    [0, 7],
    [2, 7],
  ]);
});

test("running the cell again closes the endpoint, and fails what waits", async () => {
  const { kernel, endpoint, connection } = serving();
  const waiting = connection.request("hang");
  await connection.request("double", 1);
  kernel.runCell();
  await expect(waiting).rejects.toThrow("run again");
  await expect(kernel.connect(endpoint.id).request("double", 1)).rejects.toThrow(
    "no longer has it",
  );
});

test("an interrupted line fails what waits, and goes on", async () => {
  const { connection } = serving();
  const waiting = connection.request("hang");
  connection.interrupt("Reconnecting.");
  await expect(waiting).rejects.toThrow("Reconnecting.");
  expect((await connection.request("double", 1)).value).toBe(2);
});
