// Times `alerts` on a synthetic fleet of SERIES × RUNS. One series in twenty loses 15% for 60 runs,
// one run in a thousand fails, and the whole fleet loses 10% near the end.
const { randomLcg, randomNormal } = require("d3-random");
const { alerts, detect } = require("../..");

const [count, runs] = process.argv.slice(2).map(Number);
const random = randomLcg(1);
const normal = randomNormal.source(random)(1000, 10);
const length = count * runs;
const [time, values, job] = [
  new Float64Array(length),
  new Float64Array(length),
  new Uint32Array(length),
];
const series = Array.from({ length: count }, (_, index) => {
  const broken = random() < 0.05 ? random() * runs : Infinity;
  for (let run = 0, row = index * runs; run < runs; run++, row++) {
    const factor = (run >= broken && run < broken + 60 ? 0.85 : 1) * (run > 0.9 * runs ? 0.9 : 1);
    time[row] = Date.UTC(2022, 0, 1 + run) + Math.floor(random() * 14_400) * 1000;
    values[row] = random() < 0.001 ? 0 : factor * normal();
    job[row] = run;
  }
  return {
    cluster: "c",
    node: `n${index >> 1}`,
    cpu: `${index % 2}`,
    start: index * runs,
    end: (index + 1) * runs,
  };
});
const history = {
  length,
  clusters: ["c"],
  series,
  time,
  job,
  jobids: Array.from({ length: runs }, (_, run) => `${run}`),
  metrics: [{ name: "gflops", unit: "", values }],
  changes: [],
  outliers: [],
  synthetic: true,
  warnings: [],
};

function secondsFor(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

const seconds = secondsFor(() => {
  if (!alerts(history).open.some(({ wholeCluster }) => wholeCluster))
    throw new Error("The fleet's change was missed.");
});
// On Linux this starts from the size of the parent, so it can only be too high.
const gigabytes = (process.resourceUsage().maxRSS * 1024) / 1e9;
const detectSeconds = secondsFor(() => detect(history, { metric: "gflops" }));
console.log(JSON.stringify({ seconds, detectSeconds, gigabytes }));
