import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { expect, it } from "vitest";
import { contentName, SIGNATURE } from "../../kernel-lib/src/report/files";
import { publish } from "../../kernel-lib/src/report/publish";
import { contentsOf, scratchFolder } from "../support/report";
import { projectRoot } from "../support/shared";

function site(night: string) {
  const parts = new Map(
    ["a", "b"].map((stem) => [contentName(stem, "html", stem + night), stem + night]),
  );
  return { front: SIGNATURE + night, parts };
}

function published(night: string) {
  const folder = scratchFolder();
  const front = path.join(folder, "index.html");
  publish(front, site(night));
  return { folder, front };
}

/** Publishes, and sends itself SIGKILL just before its nth change to the disk. */
const KILLED_RUN = `
  const fs = require("node:fs");
  const [module, front, text, parts, nth] = JSON.parse(process.argv[1]);
  let changes = 0;
  for (const name of ["writeFileSync", "renameSync", "rmSync"]) {
    const change = fs[name];
    fs[name] = (...args) => {
      if (name === "rmSync" && !fs.existsSync(args[0])) return;
      if (++changes === nth) process.kill(process.pid, "SIGKILL");
      return change(...args);
    };
  }
  require(module).publish(front, { front: text, parts: new Map(parts) });`;

it("leaves a whole report wherever it is killed, and the next run clears up", () => {
  const module = path.join(projectRoot, "kernel-lib/dist/report/publish.js");
  const clean = contentsOf(published("third").folder);
  const survivors = new Set();
  for (let nth = 1; ; nth++) {
    const { folder, front } = published("first");
    const next = site("second");
    const job = JSON.stringify([module, front, next.front, [...next.parts], nth]);
    const { status, signal } = spawnSync(process.execPath, ["-e", KILLED_RUN, job]);
    if (status === 0) break;
    expect(signal).toBe("SIGKILL");

    const night = readFileSync(front, "utf8").slice(SIGNATURE.length);
    survivors.add(night);
    for (const [name, content] of site(night).parts)
      expect(readFileSync(path.join(folder, name), "utf8")).toBe(content);
    publish(front, site("third"));
    expect(contentsOf(folder)).toEqual(clean);
  }
  expect([...survivors]).toEqual(["first", "second"]);
}, 60_000);

it("deletes only its own files, even if others look like them or enter the list", () => {
  const { folder, front } = published("first");
  const theirs = { "notes.txt": "mine", [contentName("a", "html", "mine")]: "mine" };
  for (const name of Object.keys(theirs)) writeFileSync(path.join(folder, name), "mine");
  appendFileSync(path.join(folder, "fleetlens-files.txt"), "notes.txt\n");
  publish(front, site("second"));
  expect(contentsOf(folder)).toEqual({ ...contentsOf(published("second").folder), ...theirs });
});

it.each(["index.html", "fleetlens-files.txt", [...site("first").parts.keys()][1]])(
  "does not replace someone else's %s",
  (name) => {
    const folder = scratchFolder();
    writeFileSync(path.join(folder, name), "mine");
    expect(() => publish(path.join(folder, "index.html"), site("first"))).toThrow(/left alone/);
    expect(contentsOf(folder)).toEqual({ [name]: "mine" });
  },
);

it("gives way to a run that is still writing", () => {
  const { folder, front } = published("first");
  writeFileSync(path.join(folder, ".fleetlens-report.lock"), `${process.ppid} ${hostname()}`);
  const before = contentsOf(folder);
  expect(() => publish(front, site("second"))).toThrow(/Another run/);
  expect(contentsOf(folder)).toEqual(before);
});
