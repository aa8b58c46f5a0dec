import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import {
  acknowledge,
  alerts,
  historyFromRows,
  tellAlerts,
  writeReport,
} from "../../kernel-lib/src";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { speedRows } from "../support/alert-board";
import { fleetlens } from "../support/cli";
import { scratchFolder } from "../support/report";

async function reportOn(data, options = {}) {
  const written = await writeReport(data, { out: scratchFolder(), ...options });
  const front = readFileSync(written.index, "utf8");
  const [, tone, banner] = /<div class="banner (\w+)">(.*?)<\/div>/s.exec(front);
  return { ...written, front, tone, banner };
}

test.each([
  ["has long been at half speed", speedRows()],
  ["gives no value", speedRows((node, day) => (node === 3 && day >= 50 ? null : 1))],
  ["is slow in the only run", speedRows((node) => (node === 3 ? 0.5 : 1), { nodes: 32, days: 1 })],
])("a node that %s is named and linked, and nothing says that all is well", async (_, rows) => {
  const { summary, front, tone, banner } = await reportOn(rows);
  expect(summary).toMatch(/^1 open fault: node cn3\./);
  expect(tone).toBe("bad");
  expect(banner).toMatch(
    /href="cluster-tiny[^"]*#cluster=tiny&#38;metric=gflops&#38;node=cn3">node cn3</,
  );
  expect(front).toMatch(/<h2>Open alerts.*>cn3<.*<h2>Open incidents.*1 faulty/s);
  expect(front).not.toMatch(/No node is abnormal|cell good/);
});

test("one failed run is no alert yet, and no all-clear either", async () => {
  const rows = speedRows((node, day) => (node === 3 && day === 59 ? null : 1));
  const { summary, tone, banner } = await reportOn(rows);
  expect([summary, tone]).toEqual(["The test cannot vouch for 1 node.", "unsure"]);
  expect(banner).toContain("node cn3");
});

test.each([0.5, 0])("a node repaired after runs at %d is green, until it slips", async (bad) => {
  const repaired = (last) =>
    speedRows((node, day) => (node !== 3 ? 1 : day >= 20 && day < 30 ? bad : day < 59 ? 1 : last));
  expect(await reportOn(repaired(1))).toMatchObject({
    tone: "good",
    summary: "No node is abnormal in the latest run.",
  });
  const { tone, banner } = await reportOn(repaired(0.95));
  expect(tone).not.toBe("good");
  expect(banner).toContain("node cn3");
});

test("a healthy fleet is green, and says how much was judged", async () => {
  const { tone, front } = await reportOn(speedRows(() => 1));
  expect(tone).toBe("good");
  expect(front).toContain("Judged: 12 of 12 nodes.");
});

test("a healthy fleet is not green beside a test that crashed", async () => {
  const log = path.join(scratchFolder(), "Copy.log");
  const runs = speedRows(() => 1).map(
    ({ node, gflops }, at, all) =>
      `${1.7e9 + 86400 * all.slice(0, at).filter((row) => row.node === node).length}|Copy|${node}|pass|${gflops}|s`,
  );
  const header = "job_completion_time_unix|name|job_nodelist|result|bw_value|bw_unit";
  writeFileSync(log, [header, ...runs, `${1.7e9 + 86400 * 59}|Fft|cn1|fail|`, ""].join("\n"));
  const { summary, tone, banner, front } = await reportOn(log, { metrics: ["bw"] });
  expect([summary, tone]).toEqual(["Not everything was read, so this is no all-clear.", "unsure"]);
  expect(banner).toContain("Fft");
  expect(front).not.toMatch(/No node is abnormal|cell good/);
  const { stdout } = await fleetlens(["alerts", log, "--metric", "bw"]);
  expect(stdout).toMatch(/^Open now: .* no all-clear\.\n/);
});

test("the user's changelog resolves an alert, and suggested logs do not", async () => {
  const changelog = [{ date: "2024-02-29", cluster: "tiny", node: "cn3", description: "capped" }];
  expect((await reportOn(speedRows(), { changelog })).summary).not.toContain("open fault");
  expect((await reportOn(speedRows(), { suggestedLogs: true })).summary).toContain("1 open fault");
});

test("a state shows its acknowledgements as text, and is only read", async () => {
  const state = path.join(scratchFolder(), "state.json");
  const history = historyFromRows(speedRows());
  expect((await reportOn(history, { state })).warnings).toEqual([
    expect.stringContaining("does not exist"),
  ]);
  await acknowledge(state, alerts(history).open[0], { reason: "<b>fan", until: "2999-01-01" });
  const before = readFileSync(state, "utf8");
  const { summary, front, tone } = await reportOn(history, { state });
  expect(summary).toContain("1 open fault (1 acknowledged): node cn3.");
  expect(tone).toBe("unsure");
  expect(front).toMatch(/until 2999-01-01: &#60;b&#62;fan.*alert state.*state\.json/s);
  expect(front).not.toContain(path.dirname(state));
  expect(readFileSync(state, "utf8")).toBe(before);
});

test("the alerts follow better and the least change, also from the command", async () => {
  const rows = speedRows();
  const improved = await reportOn(historyFromRows(rows), { better: { gflops: "lower" } });
  expect(improved.front).toContain(">notice<");
  expect(improved.summary).not.toContain("open fault");

  const cwd = scratchFolder();
  writeFileSync(path.join(cwd, "runs.csv"), toCsv(Object.keys(rows[0]), rows));
  const report = async (...flags) =>
    (await fleetlens(["report", "runs.csv", "--out", "site", ...flags], { cwd })).stdout;
  expect(await report()).toContain("1 open fault: node cn3.");
  expect(await report("--least-change", "gflops=150%")).not.toContain("open fault");
});

test("a fault that only the state remembers is named, and the banner is not green", async () => {
  const state = path.join(scratchFolder(), "state.json");
  const rows = speedRows((node, day) => (node === 3 && day >= 50 ? 0.5 : 1), { nodes: 16 });
  await tellAlerts(historyFromRows(rows), { state });
  const others = rows.filter(({ node }) => node !== "cn3");
  expect((await reportOn(others)).tone).toBe("good");
  const { summary, front, tone } = await reportOn(others, { state });
  expect(tone).toBe("unsure");
  expect(summary).toContain("The state has 1 open fault that these measurements do not show.");
  expect(front).toMatch(/Only the state has fault \w+ open on tiny, node cn3: gflops down/);
  expect((await reportOn(rows, { state })).front).not.toContain("the state has");
});

test("an acknowledgement that covers some of an alert's nodes is shown as that", async () => {
  const state = path.join(scratchFolder(), "state.json");
  const history = historyFromRows(speedRows((node, day) => (node <= 2 && day >= 50 ? 0.5 : 1)));
  const first = { ...alerts(history).open[0], nodes: ["cn1"] };
  await acknowledge(state, first, { reason: "fan", until: "2999-01-01" });
  const { front, tone } = await reportOn(history, { state });
  expect(tone).toBe("bad");
  expect(front).toContain("Acknowledged</b> for node cn1 only");
});

test("a banner that is amber only for a note of the alerts gives that note", async () => {
  const { tone, banner } = await reportOn(speedRows(() => 1, { nodes: 2 }));
  expect(tone).toBe("unsure");
  expect(banner).toMatch(/No node is abnormal.*one that has always been slow cannot be found/s);
});
