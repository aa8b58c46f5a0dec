import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { fleetlens } from "../support/cli";

const folder = mkdtempSync(join(tmpdir(), "fleetlens-unread-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Six healthy nodes for 30 days, and so many rows that cannot be read. */
function log(badRows: number) {
  const good = Array.from({ length: 180 }, (_, row) => {
    const day = String(1 + Math.floor(row / 6)).padStart(2, "0");
    return `n${row % 6},2025-03-${day}T10:00:00Z,${100 + ((row * 7) % 5) / 10}\n`;
  });
  const file = join(folder, `${badRows}.csv`);
  writeFileSync(file, `node,time,gflops\n${good.join("")}${"n1,never,100\n".repeat(badRows)}`);
  return file;
}

test.each([
  "check --metric gflops --fail-on-anomaly",
  "alerts --fail-on open --until 2025-03-31",
  "peers --fail-on fault",
])("%s passes after a few rows were skipped, but not after most", async (command) => {
  const [flag] = /--fail-on\S*/.exec(command)!;
  const run = (bad: number) => fleetlens([...command.split(" "), log(bad), "--skip-bad-rows"]);
  expect((await run(3)).status).toBe(0);
  expect(await run(200)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Too much was not read, so ${flag} has no answer`),
  });
});

test("alerts --fail-on open does not pass on the next run either, when nothing is new", async () => {
  const flags = ["--fail-on", "open", "--until", "2025-03-31", "--skip-bad-rows"];
  const run = () =>
    fleetlens(["alerts", log(200), ...flags, "--state", join(folder, "state.json")]);
  expect((await run()).status).toBe(2);
  expect((await run()).status).toBe(2);
});
