import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { historyFromRows, racks, readHistory, writeReport } from "../../kernel-lib/src";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { fleetlens } from "../support/cli";
import { contentsOf, scratchFolder, troubledRows } from "../support/report";

const textOf = (html) => html.replace(/<[^>]*>/g, "");
const csvOf = (rows) => toCsv(Object.keys(rows[0]), rows.map(Object.values));

async function reportOn(data, options = {}) {
  const out = scratchFolder();
  const written = await writeReport(data, { out, ...options });
  return { ...written, out, front: readFileSync(written.index, "utf8") };
}

describe("the front page", () => {
  it("names the abnormal node and the silent one", async () => {
    const { summary, front } = await reportOn(troubledRows(), { synthetic: true });
    expect(summary).toBe(
      "1 open fault: node 3. 1 node is abnormal in the latest run. 1 node has gone silent.",
    );
    expect(textOf(front)).toContain(`${summary}\nAbnormal: node 2.`);
    expect(front).toMatch(/Worst nodes.*>tiny 2<.*>high<.*Silent nodes.*>tiny 3<.*2024-01-20/s);
    expect(front).toContain("Synthetic data");
  });

  it("says so when nothing is wrong, but not when nothing was judged", async () => {
    const healthy = await reportOn(troubledRows({ nodes: ["1"] }));
    expect(healthy.summary).toBe("No node is abnormal in the latest run.");
    const young = await reportOn(troubledRows({ days: 5 }));
    expect(young.summary).toBe("The latest run cannot be judged yet.");
  });

  it("says what changed, from a fault down to a node that is only abnormal", async () => {
    const { front } = await reportOn(troubledRows());
    const lines = /<ul class="changed".*?<\/ul>/s.exec(front)[0].split("</li>").map(textOf);
    expect(lines[0]).toMatch(/^node 3: no measurement, since 2024-01-2/);
    expect(lines[1]).toMatch(/^node 2: temperature .*(up 3\d|high, at 92)/);
    expect((await reportOn(troubledRows({ nodes: ["1"] }))).front).not.toContain('class="changed"');
  });

  it("says so when a table is too long to list", async () => {
    const nodes = Array.from({ length: 320 }, (_, node) => `n${node}`);
    const rows = nodes.flatMap((node) => troubledRows({ nodes: [node], days: 5 }));
    const { front } = await reportOn([...rows, ...troubledRows({ nodes: ["last"] })]);
    expect(front).toMatch(/Silent nodes.*310 more.*Only the first 300 of 320 are listed/s);
  });

  it("takes null for the default of a test's option, as detect does", async () => {
    const { front } = await reportOn(troubledRows(), { keep: null, minHistory: null });
    expect(front).toBe((await reportOn(troubledRows())).front);
  });

  it("notices a whole cluster that stopped", async () => {
    const stopped = troubledRows({ cluster: "old", nodes: ["1"], days: 15 });
    for (const clusters of [undefined, ["old"]]) {
      const rows = [...troubledRows({ nodes: ["1"] }), ...stopped];
      expect((await reportOn(rows, { clusters })).summary).toContain("1 cluster has gone silent.");
    }
  });

  it("records the hash of a file as stored, and the options, but no folder", async () => {
    const file = path.join(scratchFolder(), "stats.csv.gz");
    const bytes = gzipSync(`${csvOf(troubledRows())}tiny,1,job99,never,60,100\n`);
    writeFileSync(file, bytes);
    const { front } = await reportOn(file, { skipBadRows: true, confidence: 0.999 });
    expect(front).toContain(createHash("sha256").update(bytes).digest("hex"));
    expect(front).toMatch(/fleetlens \d+\.\d+\.\d+ · confidence: 0\.999 /);
    const ofHistory = await reportOn(await readHistory(file, { skipBadRows: true }));
    for (const page of [front, ofHistory.front]) {
      expect(page).toContain("such as stats.csv.gz, line");
      expect(page).not.toContain(path.dirname(file));
    }
  });
});

it("gives the same bytes in any time zone, locale and folder, and over an older report", async () => {
  const cwd = scratchFolder();
  writeFileSync(path.join(cwd, "stats.csv"), csvOf(troubledRows()));
  const older = await reportOn(troubledRows({ cluster: "other" }));
  const runs = [
    ["stats.csv", "first", { TZ: "Pacific/Kiritimati", LC_ALL: "C" }],
    [path.join(cwd, "stats.csv"), older.out, { TZ: "America/St_Johns", LC_ALL: "de_DE.UTF-8" }],
  ] as const;
  for (const [file, out, env] of runs) {
    expect((await fleetlens(["report", file, "--out", out], { cwd, env })).status).toBe(0);
  }
  expect(contentsOf(older.out)).toEqual(contentsOf(path.join(cwd, "first")));
});

it("gives each cluster a safe file name of its own, whatever the disk's case", async () => {
  const clusters = ["Dahu", "dahu", "../../up", "CON", "index", "集群", "x".repeat(400)];
  const { out } = await reportOn(clusters.flatMap((cluster) => troubledRows({ cluster })));
  const pages = readdirSync(out).filter((name) => name.startsWith("cluster"));
  expect(pages).toHaveLength(clusters.length);
  for (const name of pages) expect(name).toMatch(/^[a-z0-9.-]{1,80}$/);
});

it("writes one file when asked, in a folder or by its name", async () => {
  const { out, files } = await reportOn(troubledRows());
  await writeReport(troubledRows(), { out: path.join(out, "mail.html"), singleFile: true });
  expect(files.filter(existsSync)).toEqual(files);
  await writeReport(troubledRows(), { out, singleFile: true });
  expect(readdirSync(out)).toEqual(["index.html", "mail.html"]);
});

it.each([
  [{ metrics: ["temprature"] }, /no metric "temprature".*"temperature"/],
  [{ clusters: ["huge"] }, /no cluster "huge"/],
  [{ window: 1 }, /window takes a whole number from 2/],
  [{ changelog: "changes.csv" }, /give it to readHistory/],
  [{ out: "" }, /out/],
  [{ topology: racks({ racks: 1, hostsPerRack: 1 }) }, /No measured node is in the topology/],
])("refuses %#, and leaves the last report as it was", async (options, message) => {
  const { out } = await reportOn(troubledRows());
  const before = contentsOf(out);
  const history = historyFromRows(troubledRows({ nodes: ["a", "b"] }));
  await expect(writeReport(history, { out, ...options })).rejects.toThrow(message);
  expect(contentsOf(out)).toEqual(before);
});
