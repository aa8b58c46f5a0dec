import assert from "node:assert/strict";
import { range, shuffler } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import {
  diagnoseJob,
  readHistory,
  readJobs,
  readPortCounters,
  readTopology,
} from "../../kernel-lib/src";
import { compressHostlist } from "../../kernel-lib/src/core/hostlist";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { fleetlensProcess } from "../support/cli-process";
import { generatedFabric } from "../support/generated-fabric";
import { generatedRoutes } from "../support/generated-routes";
import { medianTime, withFiles, type Benchmark, type Figure } from "./harness";

const HOSTS = 20_000;
const NIGHTS = 100;
const [NARROW, SLOW] = ["cn00002", "cn00500"];

const nameOf = (host: number) => `cn${String(host + 1).padStart(5, "0")}`;
const seconds = async (work: () => unknown) => (await medianTime(work, { runs: 3 })) / 1000;

/** Half of the job is near the sick cables and half scattered. Jobs of 1 to 256 nodes fill the rest. */
function siteFiles() {
  const random = randomLcg(1);
  const taken = new Set([
    ...range(1, 1000, 2),
    ...shuffler(random)(range(1000, HOSTS)).slice(-500),
  ]);
  const own = [...taken].map(nameOf);
  const free = range(HOSTS).filter((host) => !taken.has(host));
  const jobs = [own];
  while (free.length > 0) jobs.push(free.splice(0, 2 ** Math.floor(random() * 9)).map(nameOf));
  const noise = randomNormal.source(random)(1, 0.005);
  const rows = range(NIGHTS).flatMap((age) =>
    own.map((node) => ({
      node,
      time: new Date(Date.now() - (age + 0.5) * 86_400_000).toISOString(),
      gflops: (3000 * noise() * (node === SLOW && age < 20 ? 0.8 : 1)).toFixed(1),
    })),
  );
  const { today, earlier, later } = generatedFabric({ hosts: HOSTS });
  return {
    ...{ today, earlier, later },
    "history.csv": toCsv(["node", "time", "gflops"], rows),
    jobs: `JobID|NodeList\n${jobs.map((nodes, at) => `${at + 1}|${compressHostlist(nodes)}\n`).join("")}`,
  };
}

function checkAnswer({ suspects }) {
  assert.equal(suspects[0].node, SLOW);
  assert.ok(suspects.some(({ ends }) => ends?.[1].node === NARROW));
  assert.ok(suspects.some(({ kind }) => kind === "neighbour"));
}

async function ofCommand(cwd: string): Promise<Figure> {
  const run = async (line: string) => {
    const { stdout, stderr } = await fleetlensProcess(
      `${line} --counters earlier --counters later --format json`.split(" "),
      { cwd },
    );
    assert.equal(stderr, "");
    return JSON.parse(stdout);
  };
  const value = await seconds(async () =>
    checkAnswer(await run("job 1 --jobs jobs --history history.csv --topology today")),
  );
  const peer = { name: "fleetlens fabric", value: await seconds(() => run("fabric today")) };
  return { name: "fleetlens job, 1,000 of 20,000 hosts", value, target: 5, unit: "s", peer };
}

async function ofFunction(file: (name: string) => string): Promise<Figure> {
  const topology = await readTopology(file("today"));
  const site = {
    topology,
    history: await readHistory(file("history.csv")),
    counters: await readPortCounters([file("earlier"), file("later")]),
    jobs: await readJobs(file("jobs")),
  };
  const time = (routes?) =>
    seconds(async () => checkAnswer(await diagnoseJob(1, { ...site, routes })));
  const value = await time(generatedRoutes(topology));
  const peer = { name: "with modelled paths", value: await time() };
  return { name: "diagnoseJob(), with every switch's table", value, target: 5, unit: "s", peer };
}

export const jobLarge: Benchmark = {
  name: "job",
  run: () =>
    withFiles(siteFiles(), async (file) => [await ofCommand(file()), await ofFunction(file)]),
};
