import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { FleetlensError } from "../../../kernel-lib/src/core/error";
import { replaceFile, writeWhole } from "../../../kernel-lib/src/io/files/write";
import { contentsOf, scratchFolder } from "../../support/report";
import { projectRoot } from "../../support/shared";

it("makes the folder, and leaves only the file in it", async () => {
  const folder = path.join(scratchFolder(), "a/b");
  await writeWhole(path.join(folder, "text"), "é");
  await writeWhole(path.join(folder, "bytes"), Buffer.from("abc").subarray(1));
  expect(contentsOf(folder)).toEqual({ text: "\xc3\xa9", bytes: "bc" });
});

it("follows a link, even to a missing file, and keeps the mode", async () => {
  const folder = scratchFolder();
  const [link, file] = ["link", "file"].map((name) => path.join(folder, name));
  fs.symlinkSync("file", link);
  await writeWhole(link, "first");
  fs.chmodSync(file, 0o662);
  await writeWhole(link, "second");
  expect(fs.readlinkSync(link)).toBe("file");
  expect(fs.readFileSync(file, "utf8")).toBe("second");
  expect(fs.statSync(file).mode & 0o777).toBe(0o662);
});

it("writes into a pipe, and does not replace it", async () => {
  const pipe = path.join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  const reader = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  await writeWhole(pipe, "through");
  expect(fs.readFileSync(reader, "utf8")).toBe("through");
  fs.closeSync(reader);
  expect(fs.statSync(pipe).isFIFO()).toBe(true);
});

it.each([
  ["", /This is not a file\. Give a file/],
  ["/new/", /This is not a file\. Give a file/],
  ["/file/below", /Cannot write \(E(EXIST|NOTDIR).*Give a file/],
])("refuses FOLDER%s with place, cause and remedy", async (ending, message) => {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, "file"), "mine");
  const error = await writeWhole(folder + ending, "new").catch((error) => error);
  expect(error).toBeInstanceOf(FleetlensError);
  expect(error.place.file).toBe(folder + ending);
  expect(error.message).toMatch(message);
  expect(contentsOf(folder)).toEqual({ file: "mine" });
});

it("keeps the old content if the last check fails", () => {
  const folder = scratchFolder();
  const file = path.join(folder, "file");
  fs.writeFileSync(file, "old");
  expect(() => replaceFile(file, "new", () => expect.fail("edited"))).toThrow("edited");
  expect(contentsOf(folder)).toEqual({ file: "old" });
});

it("keeps the old content if there is room for only a part of the new", () => {
  const cwd = scratchFolder();
  fs.writeFileSync(path.join(cwd, "file"), "old");
  const module = path.join(projectRoot, "kernel-lib/dist/io/files/write.js");
  const script = 'require(process.argv[1]).writeWhole("file", "x".repeat(1e5))';
  const limited = ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, "-e", script, module];
  expect(spawnSync("sh", limited, { cwd, encoding: "utf8" }).stderr).toContain(
    "file: Cannot write (EFBIG",
  );
  expect(contentsOf(cwd)).toEqual({ file: "old" });
});
