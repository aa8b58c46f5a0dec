import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { afterEach, expect, it, vi } from "vitest";
import { terminalLine, withProgress } from "../../kernel-lib/src/io/progress";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function standardError(traits = {}) {
  const stream = Object.assign(new PassThrough({ encoding: "utf8" }), traits);
  vi.spyOn(process, "stderr", "get").mockReturnValue(stream);
  return (): string => stream.read() ?? "";
}

it.each([{}, { isTTY: true, rows: 0 }])(
  "gives a log (%j) the first word, one now and then, and the last",
  async (traits) => {
    vi.useFakeTimers();
    const written = standardError(traits);
    await withProgress(terminalLine(2), async (say) => {
      for (let step = 0; step < 10; step++) {
        say(`step ${step}`);
        await vi.advanceTimersByTimeAsync(300);
      }
    });
    expect(written()).toBe("step 0\nstep 6\nstep 9\n");
  },
);

it.each([
  [19, ""],
  [45, "20 s\n40 s\n"],
])("shows that silent work of %i s goes on", async (seconds, log) => {
  vi.useFakeTimers();
  const written = standardError();
  const work = () => vi.advanceTimersByTimeAsync(seconds * 1000);
  await withProgress(terminalLine(20), work, (elapsed) => `${elapsed} s`);
  expect(written()).toBe(log);
});

const TERMINAL = { isTTY: true, columns: 10, rows: 24 };
const erasures = (text: string) => text.split("\x1b[2K").length - 1;

it("redraws a line on a terminal, and leaves the last word", async () => {
  // The clock stands still, or on a busy machine the last word would be due, and drawn twice.
  vi.spyOn(performance, "now").mockReturnValue(0);
  const written = standardError(TERMINAL);
  await withProgress(terminalLine(), async (say) => {
    say("first");
    expect(await vi.waitUntil(written, 10_000)).toContain("first\n");
    say("last");
  });
  const end = written();
  expect([erasures(end), stripVTControlCharacters(end)]).toEqual([2, "last\n"]);
});

it("shows nothing of quick work, and erases every row of long work that fails", async () => {
  const written = standardError(TERMINAL);
  const meanwhile = () => "longer than a row";
  await withProgress(terminalLine(), () => sleep(1), meanwhile);
  expect(written()).toBe("");
  const fail = async () => {
    expect(await vi.waitUntil(written, 10_000)).toContain("longer tha\nn a row\n");
    throw new Error("Broken.");
  };
  await expect(withProgress(terminalLine(), fail, meanwhile)).rejects.toThrow("Broken.");
  const end = written();
  expect([erasures(end), stripVTControlCharacters(end)]).toEqual([3, ""]);
});
