import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { writeInFolder } from "../../kernel-lib/src/io/files/write";
import extension from "../../lab-extension/package.json";
import { version } from "../../package.json";
import { cliScript, fleetlens, fleetlensProcess } from "../support/cli";
import { sandbox } from "./sandbox";

it("prints its version, which the extension shares", async () => {
  expect(await fleetlens(["--version"])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(extension.version).toBe(version);
});

it.each([
  [[], /Usage: fleetlens/],
  [["doctr"], /Did you mean doctor/],
  [["lab", "--port", "http"], /whole number/],
  [["lab", "no-such-folder"], /no-such-folder: There is no such folder/],
  [["lab", cliScript], /This is a file/],
  [["install", "--prefix", cliScript], /Cannot write.*--prefix/],
])("ends with 2 and no stack trace on %j", async (args, message) => {
  const { status, stdout, stderr } = await fleetlensProcess(args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

it("shows the log of a JupyterLab that does not start, and cleans up", async () => {
  const { program, at, list } = sandbox();
  program("bin/jupyter-lab", '[ "$1" = --version ] && echo 4.2.0 || { echo boom >&2; exit 1; }');
  const { status, stderr } = await fleetlens(["lab", at(), "--no-notebooks"]);
  expect(stderr).toMatch(/did not start[^]*boom/);
  expect(status).toBe(2);
  expect(list("cache/jupyter")).toEqual([]);
});

it.each([
  "setImmediate(() => { throw new Error('a bug'); })",
  "Promise.reject(new Error('a bug'))",
  "{ throw new Error('a bug'); }",
])("does not end with 1, which means anomalies, on %s", async (fault) => {
  const { at } = sandbox();
  // Each command parses package.json, for its version.
  const hook = `const { parse } = JSON; JSON.parse = (text) => { ${fault}; return parse(text); };`;
  writeInFolder(at("fault.cjs"), hook);
  const env = { NODE_OPTIONS: `--require "${at("fault.cjs")}"` };
  const { status, stderr } = await fleetlens(["uninstall"], { env });
  expect(status).toBe(70);
  expect(stderr).toContain("a bug");
});

it("is quiet when its reader has gone", async () => {
  const child = spawn(process.execPath, [cliScript, "--help"]);
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
});
