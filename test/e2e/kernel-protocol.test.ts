import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startKernel, type TestKernel } from "../support/kernel";

let kernel: TestKernel;
beforeAll(async () => {
  kernel = await startKernel();
  await kernel.evaluate(`
    import type { KernelHost } from "fleetlens/kernel-lib/dist/kernel/host";
    const host: KernelHost = globalThis[Symbol.for("fleetlens.kernel-host")];`);
});
afterAll(() => kernel.stop());

describe("requests", () => {
  test("one that comes before every socket is bound waits for them", async () => {
    const preload = JSON.stringify(require.resolve("../support/slow-iopub.cjs"));
    const env = { UV_THREADPOOL_SIZE: "1", NODE_OPTIONS: `--require ${preload}` };
    const slow = await startKernel({ env });
    onTestFinished(slow.stop);
    expect(await slow.evaluate("1 + 1")).toBe("2");
  });

  test("a cell's messages come in the protocol's order", async () => {
    const { messages, reply, result } = await kernel.run(`console.log("a"); 1 + 1`);
    const types = ["status", "execute_input", "stream", "execute_result", "status"];
    expect(messages.map(({ type }) => type)).toEqual(types);
    expect(reply).toMatchObject({ status: "ok", execution_count: 2 });
    expect(result).toBe("2");
  });

  test.each([
    ["kernel_info", {}, { status: "ok", language_info: { name: "typescript" } }],
    ["history", {}, { status: "ok", history: [] }],
    ["is_complete", { code: "if (true) {" }, { status: "incomplete" }],
    ["complete", {}, { status: "error" }],
    [
      "complete",
      { code: `"😀"; Math.sq`, cursor_pos: 12 },
      { matches: ["sqrt", "SQRT1_2", "SQRT2"], cursor_start: 10 },
    ],
  ])("%s is answered", async (name, content, reply) => {
    expect(await kernel.request(`${name}_request`, content)).toMatchObject({
      replyType: `${name}_reply`,
      reply,
    });
  });

  test("the control channel also takes the shell's requests", async () => {
    const { reply } = await kernel.request("history_request", {}, { channel: "control" });
    expect(reply).toEqual({ status: "ok", history: [] });
  });

  test("a silent request runs, but publishes only its status and is not counted", async () => {
    const before = await kernel.run("let hushed = 0");
    const loud = `hushed++; console.log("a"); host.display({ data: { "text/plain": "b" } });`;
    for (const [end, status] of [
      ["1", "ok"],
      ["throw 1", "error"],
    ]) {
      const { messages, reply } = await kernel.request("execute_request", {
        code: loud + end,
        silent: true,
      });
      expect(messages.map(({ type }) => type)).toEqual(["status", "status"]);
      expect(reply).toMatchObject({ status, execution_count: before.reply.execution_count });
    }
    expect((await kernel.run("console.log(hushed)")).text).toBe("2\n");
  });

  test("user expressions are evaluated after the cell, each with its own outcome", async () => {
    const user_expressions = {
      sum: "asked + 1 // one more",
      object: "{ asked }",
      none: "null",
      bad: "JSON.parse('')",
    };
    const code = "const asked = 2";
    const { reply, messages } = await kernel.request("execute_request", { code, user_expressions });
    const ok = (text: string) => ({ status: "ok", data: { "text/plain": text }, metadata: {} });
    expect(reply).toMatchObject({
      status: "ok",
      user_expressions: {
        sum: ok("3"),
        object: ok("{ asked: 2 }"),
        none: ok("null"),
        bad: { status: "error", ename: "SyntaxError" },
      },
    });
    expect(messages.map(({ type }) => type)).toEqual(["status", "execute_input", "status"]);
  });

  test("inspecting inside a call's brackets gives its signature and documentation", async () => {
    await kernel.evaluate(`
      /** Scales a reading.
       * @param by The factor. */
      function scale(watts: number, by = { factor: 2 }) { return watts * by.factor }
      const limit = 3;`);
    const inspect = async (marked: string) => {
      const cursor = { code: marked.replace("|", ""), cursor_pos: [...marked].indexOf("|") };
      return (await kernel.request("inspect_request", cursor)).reply.data["text/plain"];
    };
    const help =
      "scale(watts: number, by?: { factor: number; }): number\n\nScales a reading.\n@param by The factor.";
    for (const code of [
      "scale(|)",
      "scale(|",
      `"😀"; scale(1, |)`,
      "Math.abs(scale(1,\n { | }))",
    ]) {
      expect(await inspect(code)).toBe(help);
    }
    expect(await inspect("scale(lim|it)")).toBe(`${help}\n\nconst limit: 3`);
    expect(await inspect("Math.abs(sca|le(1))")).toMatch(/^function scale\(/);
    expect(await inspect(`new RegExp("a", |)`)).toMatch(/^RegExp\(pattern: .*flags/);
    expect(await inspect("1 + |")).toBeUndefined();
  });

  test("unknown and wrongly signed messages neither run nor print", async () => {
    const start = kernel.received.length;
    kernel.send("usage_request", {});
    kernel.send("execute_request", { code: "globalThis.forged = 1" }, { key: "wrong" });
    expect(await kernel.evaluate("typeof globalThis.forged")).toBe("undefined");
    expect(kernel.received.slice(start).map(({ type }) => type)).not.toContain("stream");
  });
});

describe("output", () => {
  test("20,000 lines arrive in order, in few messages", async () => {
    const { text, contents } = await kernel.run("for (let i = 0; i < 20000; i++) console.log(i)");
    expect(text).toBe(Array.from({ length: 20_000 }, (_, i) => `${i}\n`).join(""));
    expect(contents("stream").length).toBeLessThan(1000);
  });

  test("3,000 displays keep their places among the lines", async () => {
    const { messages } = await kernel.run(`for (let i = 0; i < 3000; i++) {
      process.stdout.write("line " + i);
      host.display({ data: { "text/plain": "display " + i } });
    }`);
    expect(
      messages.slice(2, -1).map(({ content }) => content.text ?? content.data["text/plain"]),
    ).toEqual(Array.from({ length: 3000 }, (_, i) => [`line ${i}`, `display ${i}`]).flat());
  });

  test("a character split between writes stays whole", async () => {
    const code = `for (const byte of Buffer.from("°C")) process.stdout.write(Buffer.of(byte))`;
    expect((await kernel.run(code)).text).toBe("°C");
  });

  test("half an emoji becomes a replacement character, and its escape stays text", async () => {
    const { text, result } = await kernel.run(
      String.raw`console.log("😀😀".slice(0, 3), "\\ud83d", "\\" + "😀"[1]); "😀"[0]`,
    );
    expect([text, result]).toEqual(["😀\uFFFD \\ud83d \\\uFFFD\n", "\uFFFD"]);
  });

  test("a bundle can be updated after its cell, and the latest update wins", async () => {
    const output = {
      data: { "text/plain": "a", "application/json": { a: 1 } },
      metadata: { b: 2 },
    };
    const { contents } = await kernel.run(`
      const view = host.display(${JSON.stringify(output)});
      setTimeout(() => {
        for (let i = 1; i <= 500; i++) view.update({ data: { "text/plain": "update " + i } });
      }, 50);`);
    const [shown] = contents("display_data");
    expect(shown).toMatchObject(output);
    const last = await kernel.until(({ content }) => content.data?.["text/plain"] === "update 500");
    expect(last.content.transient).toEqual(shown.transient);
    expect(kernel.received.filter(({ type }) => type === last.type).length).toBeLessThan(100);
  });

  test("tslab's display works", async () => {
    const { contents } = await kernel.run(`
      import { display, newDisplay } from "tslab";
      display.html("<b>a</b>");
      const progress = newDisplay();
      progress.text("1");
      progress.text("2");`);
    expect(contents("display_data")).toMatchObject([
      { data: { "text/html": "<b>a</b>" } },
      { data: { "text/plain": "1" } },
    ]);
    expect(contents("update_display_data")).toMatchObject([{ data: { "text/plain": "2" } }]);
  });
});

describe("errors", () => {
  test.each([
    [`throw new RangeError("far")`, "RangeError", "far"],
    [`await Promise.reject(new TypeError("late"))`, "TypeError", "late"],
    [`throw "text"`, "Error", "text"],
    [`await Promise.reject()`, "Error", "undefined"],
    [`const n: number = "a"`, "CompileError", "Type 'string' is not assignable to type 'number'."],
  ])("%s fails the cell", async (code, ename, evalue) => {
    const { reply, contents, text } = await kernel.run(code);
    expect(reply).toMatchObject({ status: "error", ename, evalue });
    expect(contents("error")).toEqual([{ ename, evalue, traceback: reply.traceback }]);
    expect(text).toBe("");
  });

  test("a type error points at the text as typed", async () => {
    const { reply } = await kernel.run("\n[{ host }, nowhere]");
    expect(reply.traceback.slice(1)).toEqual([
      "line 2, column 12: Cannot find name 'nowhere'.",
      "    [{ host }, nowhere]",
      "               ~~~~~~~",
    ]);
  });

  test("a FleetlensError has none of the library's frames", async () => {
    const { reply } = await kernel.run(`
      import { readHistory } from "fleetlens";
      await readHistory("none.csv");`);
    expect(reply.traceback).toEqual([
      expect.stringMatching(/^FleetlensError: none.csv: /),
      `    at In[${reply.execution_count}], line 3`,
      `        await readHistory("none.csv");`,
    ]);
  });

  test("another error has its cause and only the notebook's frames", async () => {
    const { reply } = await kernel.run(
      `function fail() {\n  throw new Error("a", { cause: "b" });\n}\nfail()`,
    );
    const cell = `In[${reply.execution_count}]`;
    expect(reply.traceback).toEqual([
      "Error: a",
      `    at fail (${cell}, line 2)`,
      `        throw new Error("a", { cause: "b" });`,
      `    at ${cell}, line 4`,
      "        fail()",
      "Caused by Error: b",
    ]);
  });

  // The line that fails is marked with "// here".
  test.each([
    ["the third line", `const a = 1;\nconst b = 2;\nthrow new Error("a"); // here`],
    ["lines that end in CRLF", `const a = 1;\r\n\r\nthrow new Error("a"); // here\r\n1`],
    [
      "types, imports and an await",
      `import * as os from "node:os";\nimport fs, {\n  type Stats,\n} from "node:fs";
       interface Row {\n  a: number;\n}\n\ntype Rows = Row[];\nenum Kind { A, B }
       const { a } = await Promise.resolve({ a: 1, os, fs });\n\n(null as Rows)[a].a; // here\n2`,
    ],
    [
      "a call that is compiled to one line",
      `const o = null;\nMath.max(\n  await 1,\n  { host, o }.o.size, // here\n  3,\n)`,
    ],
    [
      "a chain",
      `const list = [1]\n  .map((n) => n)\n  .reduce((n) => n, null)\n  .toFixed(1) // here\n  .trim()`,
    ],
    ["a value that is no error", `1;\nif (host) throw "text"; // here\n2`],
    [
      "a rejection from elsewhere",
      `1;\nawait require("node:stream/promises").finished(require("node:fs").createReadStream("none")); // here\n2`,
    ],
    ["a missing module", `1;\nconst m = require("./none"); // here\n2`],
  ])("a traceback has the line and source in %s", async (_, code) => {
    const { reply } = await kernel.run(code);
    const lines = code.split("\n");
    const index = lines.findIndex((line) => line.includes("// here"));
    expect(reply.traceback.slice(-2)).toEqual([
      `    at In[${reply.execution_count}], line ${index + 1}`,
      `        ${lines[index].trim()}`,
    ]);
  });

  test("a traceback leads through an earlier cell's function, and names things as typed", async () => {
    const first = await kernel.run(
      `type T = 1;\nconst probe: any = {};\nconst read = async () => {\n  await null;\n  probe.read();\n}`,
    );
    await kernel.request("execute_request", { code: "1", silent: true });
    const { reply } = await kernel.run("\nawait read()");
    expect(reply.traceback).toEqual([
      "TypeError: probe.read is not a function",
      `    at read (In[${first.reply.execution_count}], line 5)`,
      "        probe.read();",
      `    at In[${reply.execution_count}], line 2`,
      "        await read()",
    ]);
  });

  test("a rejection that nothing awaits is printed", async () => {
    expect((await kernel.run(`void Promise.reject(new Error("stray"))`)).text).toContain(
      "Error: stray",
    );
  });

  test.each([
    [true, ["error", "aborted", "aborted"]],
    [false, ["error", "ok", "ok"]],
  ])("with stop_on_error %s the queue ends %j", async (stop_on_error, statuses) => {
    const ids = ["throw 1", "2", "3"].map((code) =>
      kernel.send("execute_request", { code, stop_on_error }),
    );
    const ends = await Promise.all(ids.map(kernel.finished));
    expect(ends.map(({ reply }) => reply.status)).toEqual(statuses);
    expect(await kernel.evaluate("4")).toBe("4");
  });
});

describe("comms", () => {
  const list = async (target_name: string) =>
    (await kernel.request("comm_info_request", { target_name })).reply.comms;

  test("a page opens one, exchanges buffers and closes it", async () => {
    await kernel.evaluate(`
      let closings = 0;
      host.onCommOpen("echo", (comm, greeting) => {
        comm.onMessage((data, buffers) => comm.send({ greeting, data }, buffers));
        comm.onClose(() => { closings++; comm.close(); });
      });`);
    kernel.send("comm_open", { comm_id: "one", target_name: "echo", data: { a: 1 } });
    const buffers = [Buffer.of(0, 255, 128), Buffer.alloc(1000, 7)];
    kernel.send("comm_msg", { comm_id: "one", data: { b: 2 } }, { buffers });
    expect(await kernel.until(({ type }) => type === "comm_msg")).toMatchObject({
      content: { comm_id: "one", data: { greeting: { a: 1 }, data: { b: 2 } } },
      buffers,
    });
    expect(await list("echo")).toEqual({ one: { target_name: "echo" } });
    expect(await list("other")).toEqual({});

    kernel.send("comm_close", { comm_id: "one" });
    expect(await list("echo")).toEqual({});
    expect(await kernel.evaluate("closings")).toBe("1");
  });

  test("a cell opens one and awaits the page's answer", async () => {
    const id = kernel.send("execute_request", {
      code: `const comm = host.openComm("ask"); await new Promise((resolve) => comm.onMessage(resolve))`,
    });
    const { content } = await kernel.until(({ type }) => type === "comm_open");
    kernel.send("comm_msg", { comm_id: content.comm_id, data: { answer: 42 } });
    expect((await kernel.finished(id)).result).toBe("{ answer: 42 }");
  });

  test("one on an unknown target is closed", async () => {
    kernel.send("comm_open", { comm_id: "lost", target_name: "jupyter.widget" });
    expect((await kernel.until(({ content }) => content.comm_id === "lost")).type).toBe(
      "comm_close",
    );
  });
});

test("a cell is discarded once, when it is run again or deleted", async () => {
  await kernel.evaluate("const discarded: string[] = []");
  for (const cellId of ["a", "b", "c"]) {
    await kernel.evaluate(`host.currentCell().onDiscard(() => discarded.push("${cellId}"))`, {
      cellId,
    });
  }
  expect(await kernel.evaluate("discarded.join()", { cellId: "a" })).toBe("a");
  expect(await kernel.evaluate("discarded.join()", { cellId: "a", deletedCells: ["c"] })).toBe(
    "a,c",
  );
});
