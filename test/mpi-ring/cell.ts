// A notebook's cell, which test/e2e/mpi-ring.test.ts runs in a kernel on the head node.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { exporters, exportMapping, linkLoads, pattern, readTopology, watch } from "fleetlens";

const folder = process.env.TEST_BED_FOLDER;
const ring = await readTopology(`${folder}/topology.yaml`);

const mappings = {
  crossed: { name: "crossed", nodeOf: Uint32Array.of(0, 2, 1, 3) },
  straight: { name: "straight", nodeOf: Uint32Array.of(0, 1, 2, 3) },
};
type Order = keyof typeof mappings;

export function printModel(order: Order) {
  const loads = linkLoads(ring, pattern("ring", { ranks: 4 }), { mapping: mappings[order] });
  console.log(JSON.stringify({ maxLinkLoad: loads.maxLinkLoad, links: Array.from(loads.links) }));
}

const ports: Record<string, string> = { plus: "+x", minus: "-x" };
const source = exporters(
  { host0: "10.2.0.10", host1: "10.2.0.11", host2: "10.2.0.12", host3: "10.2.0.13" },
  {
    counters: ["bytes"],
    metrics: { sent: "ring_sent_bytes_total" },
    devices: Object.keys(ports),
    locate: ({ instance, device }) => ({ node: instance, port: device && ports[device] }),
    timeoutSeconds: 20,
  },
);

let stopJob = async () => {};

async function restartJob(order: Order) {
  await stopJob();
  writeFileSync("/run/hostfile", exportMapping(ring, mappings[order], "hostlist"));
  const job = spawn(`${folder}/launch.sh`, ["/run/hostfile", "/run/ring", "120"]);
  let errors = "";
  job.stderr.on("data", (text) => (errors += text));
  const closed = once(job, "close");
  stopJob = async () => {
    job.kill();
    await closed;
  };
  await Promise.race([once(job.stdout, "data"), closed]);
  if (job.exitCode !== null) throw new Error(`The job did not start: ${errors}`);
}

export const stream = await watch(ring, source, {
  intervalSeconds: 1,
  knobs: { order: { choices: ["crossed", "straight"] } },
  apply: ({ order }) => restartJob(order),
  settleSeconds: 2,
  measureSeconds: 8,
});
