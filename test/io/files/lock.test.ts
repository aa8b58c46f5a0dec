import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { withLock } from "../../../kernel-lib/src/io/files/lock";
import { contentsOf, scratchFolder } from "../../support/report";
import { projectRoot } from "../../support/shared";

const built = (name: string) => JSON.stringify(path.join(projectRoot, "kernel-lib/dist/io", name));

/** Another process in `cwd`, once it has printed something. */
async function started(cwd: string, script: string) {
  const prelude = `const { withLock } = require(${built("files/lock.js")});`;
  const child = spawn(process.execPath, ["-e", prelude + script], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

/** It never returns to its event loop. */
const BUSY_HOLDER = `withLock("lock", "report", () => {
  fs.writeSync(1, "held");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
});`;

/** Starts four processes, and lets them all begin their work at once. */
async function race(cwd: string, work: string) {
  const script = `console.log("ready"); process.stdin.once("data", async () => { ${work} });`;
  const children = await Promise.all([1, 2, 3, 4].map(() => started(cwd, script)));
  const exits = children.map((child) => once(child, "exit"));
  for (const child of children) child.stdin.end("go");
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual([0, 0, 0, 0]);
}

function age(file: string, minutes: number) {
  const then = new Date(Date.now() - minutes * 60_000);
  fs.utimesSync(file, then, then);
}

/** Tries the lock with a clock that spares the wait. */
function attempt(folder: string) {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  try {
    return withLock(path.join(folder, "lock"), "report", () => "done");
  } finally {
    clock.mockRestore();
  }
}

it("lets one process in at a time, even as all take over from a killed holder", async () => {
  const cwd = scratchFolder();
  const holder = await started(cwd, BUSY_HOLDER);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  fs.writeFileSync(path.join(cwd, "count"), "0");
  await race(
    cwd,
    `for (let turn = 0; turn < 50; turn++) withLock("lock", "report", () => {
      const count = Number(fs.readFileSync("count", "utf8"));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      fs.writeFileSync("count", String(count + 1));
    });`,
  );
  expect(contentsOf(cwd)).toEqual({ count: "200" });
});

it("gives way to a holder that has been busy for an hour, and names its file", async () => {
  const folder = scratchFolder();
  await started(folder, BUSY_HOLDER);
  const [claim] = fs.readdirSync(folder);
  age(path.join(folder, claim), 60);
  expect(() => attempt(folder)).toThrow(`${claim}: Another run is writing this report.`);
  expect(fs.readdirSync(folder)).toEqual([claim]);
});

it.each([
  ["lock", "", 11],
  ["lock", "1 elsewhere", 11],
  ["lock.1@elsewhere", "", 11],
  ["lock", `${process.ppid} ${hostname()}`, 25 * 60],
])("respects %s holding %j until it is %i minutes old", (name, content, minutes) => {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, name), content);
  expect(() => attempt(folder)).toThrow("Another run");
  age(path.join(folder, name), minutes);
  expect(attempt(folder)).toBe("done");
  expect(contentsOf(folder)).toEqual({});
});

it("at once clears the lock of a killed run of the first release, and no other file", async () => {
  const folder = scratchFolder();
  const ended = await started(folder, "console.log(1); setInterval(() => {}, 1000)");
  ended.kill();
  await once(ended, "exit");
  fs.writeFileSync(path.join(folder, "lock"), `${ended.pid} ${hostname()}`);
  fs.writeFileSync(path.join(folder, "lock.txt"), "mine");
  expect(attempt(folder)).toBe("done");
  expect(contentsOf(folder)).toEqual({ "lock.txt": "mine" });
});

it("is released when the work fails", () => {
  const folder = scratchFolder();
  expect(() => withLock(path.join(folder, "lock"), "log", () => expect.fail("no"))).toThrow("no");
  expect(contentsOf(folder)).toEqual({});
});

it("loses no row when several processes add to one log", async () => {
  const cwd = scratchFolder();
  await race(
    cwd,
    `const log = await require(${built("fleet/log-file.js")}).openLog("log.csv", "outliers");
    for (let row = 0; row < 15; ) {
      const entry = { clusters: ["c"], nodes: ["1"], jobid: process.pid + "x" + row, description: "" };
      await log.append([entry]).then(() => row++, (error) => assert.match(error.message, /was edited/));
    }`,
  );
  expect(Object.keys(contentsOf(cwd))).toEqual(["log.csv"]);
  expect(new Set(contentsOf(cwd)["log.csv"].match(/\d+x\d+/g)).size).toBe(60);
});
