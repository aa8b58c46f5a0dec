import { appendFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { expect, it } from "vitest";
import { contentName } from "../../kernel-lib/src/report/files";
import { publish } from "../../kernel-lib/src/report/publish";
import { published, site } from "../support/published-site";
import { contentsOf, scratchFolder } from "../support/report";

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
