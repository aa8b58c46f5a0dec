import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Request } from "zeromq";
import { startKernel, type TestKernel } from "../support/kernel";
import { childrenOf } from "../support/processes";

async function begin(kernel: TestKernel, code: string) {
  const id = kernel.send("execute_request", { code });
  await kernel.until(({ parentId, type }) => parentId === id && type === "stream");
  return id;
}

describe.skipIf(process.platform === "win32")("an interrupt", () => {
  let kernel: TestKernel;
  beforeAll(async () => {
    kernel = await startKernel();
    await kernel.evaluate(`
      import { readFile } from "node:fs/promises";
      const kept = 42;
      const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
      function spin() { console.log("started"); for (;;) {} }`);
  });
  afterAll(() => kernel.stop());

  async function interrupt(code: string) {
    const id = await begin(kernel, code);
    const queued = kernel.send("execute_request", { code: "1" });
    kernel.child.kill("SIGINT");
    expect((await kernel.finished(id)).reply).toMatchObject({ ename: "Interrupted" });
    expect((await kernel.finished(queued)).reply.status).toBe("aborted");
  }

  test.skipIf(process.platform !== "linux")("stops a measurement and its workers", async () => {
    await kernel.evaluate(`import { measure } from "fleetlens";`);
    const id = kernel.send("execute_request", { code: `await measure({ seconds: 600 })` });
    await kernel.until(({ parentId, type }) => parentId === id && type === "display_data");
    expect(childrenOf(kernel.child.pid)).not.toEqual([]);
    kernel.child.kill("SIGINT");
    expect((await kernel.finished(id)).reply).toMatchObject({ ename: "Interrupted" });
    await expect.poll(() => childrenOf(kernel.child.pid)).toEqual([]);
    expect(await kernel.evaluate("(await measure({ seconds: 0.1 })).readings[0].value! > 0")).toBe(
      "true",
    );
  });

  test.each([
    ["a loop", "spin()"],
    ["a wait", `console.log("started"); await new Promise(() => {})`],
    ["a loop after a microtask", "await null; spin()"],
    ["a loop after a timer", "await sleep(5); spin()"],
    ["a loop after a read", `await readFile("connection.json"); spin()`],
    ["a loop in a timer", "await new Promise(() => setTimeout(spin, 5))"],
    ["a loop in an immediate", "await new Promise(() => setImmediate(spin))"],
    ["a loop in a tick", "await new Promise(() => process.nextTick(spin))"],
    [
      "a loop between two timers",
      "void sleep(5); const both = [sleep(5), sleep(5)]; await both[0]; spin()",
    ],
    ["endless microtasks", `console.log("started"); for (;;) await null`],
    ["a cell that listens for SIGINT", `process.on("SIGINT", () => {}); await sleep(5); spin()`],
    ["a cell that declares a name again", "const kept = await sleep(5).then(spin)"],
  ])("stops %s and keeps the variables", async (_, code) => {
    await interrupt(code);
    expect(await kernel.evaluate("await sleep(5); kept")).toBe("42");
  });

  test.each(["spin()", "await sleep(5); spin()", `console.log("started"); await sleep(1e6)`])(
    "keeps what the cell declared before %s",
    async (stop) => {
      await interrupt(`
        const label = ${JSON.stringify(stop)}; let steps = 1; steps++;
        async function later() { await sleep(1); return label.length + steps }
        ${stop};
        const kept = "never";`);
      expect(await kernel.evaluate("(await later()) + kept")).toBe(String(stop.length + 44));
      await expect(kernel.evaluate("label.toFixed()")).rejects.toThrow("does not exist");
    },
  );

  test.each([
    "for (;;) { try { await sleep(5); polls++ } catch {} }",
    "for await (const _ of feed) polls++",
    "await (async () => { for await (const _ of feed) polls++ })()",
    "for await (const _ of quiet); polls++",
  ])("ends a loop for good: %s", async (loop) => {
    await kernel.evaluate(`import { PassThrough } from "node:stream";
      let polls = 0; const feed = new PassThrough(), quiet = new PassThrough()`);
    await interrupt(`console.log("started"); ${loop}`);
    expect(
      await kernel.evaluate(
        `const seen = polls; feed.write("a"); quiet.end(); await sleep(100); polls - seen`,
      ),
    ).toBe("0");
  });

  test("may come on the control channel, which answers like the heartbeat while a cell computes", async () => {
    const id = await begin(kernel, "spin()");
    const heartbeat = new Request({ linger: 0 });
    onTestFinished(() => heartbeat.close());
    heartbeat.connect(kernel.heartbeat);
    await heartbeat.send("ping");
    expect(String(await heartbeat.receive())).toBe("ping");

    const asked = kernel.send("kernel_info_request", {}, { channel: "control" });
    expect(await kernel.until(({ parentId }) => parentId === asked)).toMatchObject({
      type: "kernel_info_reply",
      content: { status: "ok", language_info: { name: "typescript" } },
    });
    const { reply } = await kernel.request("interrupt_request", {}, { channel: "control" });
    expect(reply).toEqual({ status: "ok" });
    expect((await kernel.finished(id)).reply).toMatchObject({ ename: "Interrupted" });
    expect((await kernel.finished(asked)).messages.map(({ type }) => type)).toEqual([
      "status",
      "status",
    ]);
  });

  test("does nothing to an idle kernel", async () => {
    for (let count = 0; count < 5; count++) {
      kernel.child.kill("SIGINT");
      await delay(50);
    }
    await kernel.request("kernel_info_request");
    expect(await kernel.evaluate("await sleep(5); kept")).toBe("42");
  });
});

test.each(["a timer is alive", "a cell computes"])(
  "shutdown discards the cells and exits although %s",
  async (state) => {
    const kernel = await startKernel();
    onTestFinished(kernel.stop);
    await kernel.evaluate(`
    setInterval(() => {}, 10);
    globalThis[Symbol.for("fleetlens.kernel-host")].currentCell().onDiscard(() => console.log("bye"))`);
    if (state === "a cell computes") await begin(kernel, `console.log("started"); for (;;) {}`);
    const { reply } = await kernel.request(
      "shutdown_request",
      { restart: true },
      { channel: "control" },
    );
    expect(reply).toEqual({ status: "ok", restart: true });
    expect(await kernel.exited).toEqual([0, null]);
    expect(kernel.received.map(({ content }) => content.text)).toContain("bye\n");
  },
);

test("a cell can end the kernel with a status of its own", async () => {
  const kernel = await startKernel();
  onTestFinished(kernel.stop);
  kernel.send("execute_request", { code: "process.exit(7)" });
  expect(await kernel.exited).toEqual([7, null]);
});

test.skipIf(process.platform === "win32")("a busy kernel exits when Jupyter dies", async () => {
  const jupyter = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  const kernel = await startKernel({ env: { JPY_PARENT_PID: String(jupyter.pid) } });
  onTestFinished(kernel.stop);
  await begin(kernel, `console.log("started"); for (;;) {}`);
  jupyter.kill("SIGKILL");
  expect(await kernel.exited).toEqual([null, "SIGKILL"]);
});
