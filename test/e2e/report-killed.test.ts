import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { SIGNATURE } from "../../kernel-lib/src/report/files";
import { publish } from "../../kernel-lib/src/report/publish";
import { published, site } from "../support/published-site";
import { contentsOf } from "../support/report";
import { projectRoot } from "../support/shared";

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
});
