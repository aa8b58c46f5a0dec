import { statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { writeReport, type History } from "../../kernel-lib/src";
import { DEMO_FILES } from "../../kernel-lib/src/fleet/demo/demo-files";
import { openBrowser } from "../support/browser";
import { fleetlensProcess } from "../support/cli-process";
import { gaussianHistory } from "../support/gaussian-history";
import { dahu, hasShared } from "../support/shared";
import { medianTime, withFiles, type Benchmark } from "./harness";

export const report: Benchmark = {
  name: "report",
  run: () =>
    withFiles({}, async (pathOf) => {
      const run = async (...args: string[]) => {
        const { status, stderr } = await fleetlensProcess(args, { cwd: pathOf() });
        if (status !== 0) throw new Error(stderr);
      };
      const time = async (name: string, files: typeof dahu, target: number) => {
        const logs = ["--changelog", files.changelog, "--outliers", files.outliers];
        const write = () => run("report", files.measurements, ...logs, "--out", "report");
        return { name, value: (await medianTime(write, { runs: 3 })) / 1000, target, unit: "s" };
      };
      await run("demo", "--out", ".");
      return [
        ...(hasShared ? [await time("Report on dahu, every metric", dahu, 5)] : []),
        await time("Report on the whole demo fleet", DEMO_FILES, 20),
      ];
    }),
};

/** Of this process, so that a busy machine changes it little. */
async function cpuSecondsToReport(history: History, out: string) {
  const start = process.cpuUsage();
  await writeReport(history, { out });
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Each has 8 nodes, 40 runs and 2 metrics. */
function smallClusters(count: number): History {
  const history = gaussianHistory(8 * count, 40, 2);
  const clusters = Array.from({ length: count }, (_, index) => `c${index}`);
  const series = history.series.map((one, index) => ({
    ...one,
    cluster: clusters[Math.floor(index / 8)],
  }));
  return { ...history, clusters, series };
}

export const reportClusters: Benchmark = {
  name: "report-clusters",
  run: () =>
    withFiles({}, async (pathOf) => {
      await cpuSecondsToReport(smallClusters(200), pathOf("warm-up"));
      const few = await cpuSecondsToReport(smallClusters(100), pathOf("few"));
      const many = await cpuSecondsToReport(smallClusters(1000), pathOf("many"));
      return [
        { name: "Report on 1,000 clusters, CPU time", value: many, target: 20, unit: "s" },
        { name: "Report on 1,000 clusters, against 100", value: many / few, target: 12, unit: "×" },
      ];
    }),
};

/** What it takes to draw the figures of a cluster's page. */
async function openCluster(browser: Browser, index: string) {
  const page = await browser.newPage();
  let bytes = 0;
  page.on("request", (request) => {
    if (request.url().startsWith("file:")) bytes += statSync(fileURLToPath(request.url())).size;
  });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(`${pathToFileURL(index).href}#cluster=gauss`, { waitUntil: "commit" });
  await page.locator(".view-share .fl-stage svg").waitFor({ timeout: 200_000 });
  const { metrics } = await session.send("Performance.getMetrics");
  await page.close();
  return { bytes, seconds: metrics.find(({ name }) => name === "TaskDuration").value };
}

export const reportLarge: Benchmark = {
  name: "report-large",
  run: () =>
    withFiles({}, async (pathOf) => {
      await cpuSecondsToReport(gaussianHistory(64, 200, 2), pathOf("small"));
      const writing = await cpuSecondsToReport(gaussianHistory(4000, 200, 2), pathOf("large"));
      const browser = await openBrowser();
      try {
        const small = await openCluster(browser, pathOf("small/index.html"));
        const large = await openCluster(browser, pathOf("large/index.html"));
        const name = "Report on 4,000 nodes";
        const ratio = large.seconds / small.seconds;
        return [
          { name: `${name}, CPU time`, value: writing, target: 40, unit: "s" },
          { name: `${name}, loaded to open it`, value: large.bytes / 1e6, target: 4, unit: "MB" },
          { name: `${name}, CPU time to open it`, value: large.seconds, target: 3, unit: "s" },
          { name: `${name}, the same against 64 nodes`, value: ratio, target: 2, unit: "×" },
        ];
      } finally {
        await browser.close();
      }
    }),
};
