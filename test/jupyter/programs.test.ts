import { existsSync } from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { findPrograms, run } from "../../kernel-lib/src/jupyter/programs";
import { sandbox } from "./sandbox";

it("finds each program on the PATH once, and none in the working folder", () => {
  const { program, at } = sandbox();
  const [first, second] = ["b/tool", "a/tool", "tool"].map((file) => program(file, ""));
  const home = process.cwd();
  process.chdir(at());
  onTestFinished(() => process.chdir(home));
  vi.stubEnv("PATH", [at("b"), "", at("a"), at("b")].join(path.delimiter));
  expect(findPrograms("tool")).toEqual([first, second]);
  expect(findPrograms(second)).toEqual([second]);
  expect(findPrograms(at("a"))).toEqual([]);
});

it("hands over arguments and input as they are, and gathers both streams", async () => {
  const tool = sandbox().program("tool", 'echo "$1"; cat >&2; exit 3');
  const { ok, stdout, log } = await run(tool, ["$HOME; a"], { input: "fed" });
  expect([ok, stdout]).toEqual([false, "$HOME; a"]);
  expect(log.split("\n").sort()).toEqual(["$HOME; a", "fed"]);
  expect(await run(tool, ["no input"])).toMatchObject({ log: "no input" });
});

it("gives a program that cannot start as an outcome", async () => {
  expect(await run(sandbox().at("absent"), [])).toMatchObject({
    ok: false,
    log: expect.stringContaining("ENOENT"),
  });
});

it("waits for a program that was asked to end", async () => {
  const { program, at } = sandbox();
  const body = "trap 'sleep 0.2; echo tidied; exit 1' TERM; : > up; while :; do sleep 0.05; done";
  const stop = new AbortController();
  const outcome = run(program("tool", body), [], { cwd: at(), signal: stop.signal });
  await vi.waitUntil(() => existsSync(at("up")), 10_000);
  stop.abort();
  expect(await outcome).toMatchObject({ ok: false, stdout: "tidied" });
});
