import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const runs = (program: string) => spawnSync(program, ["--version"]).status === 0;
const exporterProgram = ["prometheus-node-exporter", "node_exporter"].find(runs);

/** For `skipIf(!hasPrometheus)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasPrometheus =
  Boolean(process.env.FLEETLENS_REQUIRE_PROMETHEUS) || (!!exporterProgram && runs("prometheus"));

const alertmanagerProgram = ["prometheus-alertmanager", "alertmanager"].find(runs);

/** The same for Alertmanager. */
export const hasAlertmanager = Boolean(
  process.env.FLEETLENS_REQUIRE_PROMETHEUS || alertmanagerProgram,
);

const COUNTERS = [
  "port_xmit_packets",
  "port_rcv_packets",
  "port_xmit_data",
  "port_rcv_data",
  "port_xmit_wait",
  "port_rcv_errors",
  "port_xmit_discards",
  "symbol_error",
  "link_downed",
] as const;
type PortCounter = (typeof COUNTERS)[number];

async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/** A program on loopback, which keeps its address when it is stopped and started again. */
function service(program: string, args: string[], address: string, readyPath: string) {
  let child: ChildProcess | undefined;
  const url = `http://${address}`;
  const isRunning = () => child?.exitCode === null && child.signalCode === null;
  const kill = () => child?.kill("SIGKILL");
  const isReady = () =>
    fetch(url + readyPath).then(
      (response) => response.ok,
      () => false,
    );
  return {
    url,
    async start() {
      if (isRunning()) return;
      let log = "";
      child = spawn(program, [...args, `--web.listen-address=${address}`], {
        stdio: ["ignore", "ignore", "pipe"],
      });
      child.stderr?.on("data", (text) => (log = (log + text).slice(-2000)));
      await once(child, "spawn");
      process.once("exit", kill);
      for (const deadline = Date.now() + 60_000; !(await isReady()); await sleep(50)) {
        if (!isRunning() || Date.now() > deadline) throw new Error(`${program} failed:\n${log}`);
      }
    },
    async stop() {
      process.off("exit", kill);
      if (child && isRunning() && kill()) await once(child, "exit");
    },
  };
}

/** A real Alertmanager with no cluster listener, which tells a receiver of ours at once. */
export async function alertmanager(folder: string, receiver: string) {
  const config = path.join(folder, "alertmanager.yml");
  const route = { receiver: "ours", group_by: ["alert"], group_wait: "0s", group_interval: "1s" };
  const receivers = [{ name: "ours", webhook_configs: [{ url: receiver }] }];
  writeFileSync(config, JSON.stringify({ route, receivers }));
  const args = [`--config.file=${config}`, `--storage.path=${folder}`, "--cluster.listen-address="];
  const program = alertmanagerProgram ?? "prometheus-alertmanager";
  return service(program, args, await freeAddress(), "/-/ready");
}

/** A real node_exporter that only reads the text files in a folder. */
export async function textfileExporter(folder: string) {
  const args = [
    "--collector.disable-defaults",
    "--collector.textfile",
    `--collector.textfile.directory=${folder}`,
  ];
  const program = exporterProgram ?? "prometheus-node-exporter";
  return service(program, args, await freeAddress(), "/metrics");
}

/** A sysfs tree with one adapter, mlx5_0, of one port. Data counters are in 4-octet words. */
export function infinibandTree(root: string) {
  const write = (file: string, value: unknown) => {
    const target = path.join(root, "class/infiniband/mlx5_0", file);
    mkdirSync(path.dirname(target), { recursive: true });
    // Renamed into place, so that no scrape reads half a number.
    writeFileSync(path.join(root, "next"), `${value}\n`);
    renameSync(path.join(root, "next"), target);
  };
  for (const file of ["board_id", "fw_ver", "hca_type"]) write(file, "test");
  write("ports/1/state", "4: ACTIVE");
  write("ports/1/phys_state", "5: LinkUp");
  write("ports/1/rate", "100 Gb/sec (4X EDR)");
  write("ports/1/link_layer", "InfiniBand");
  mkdirSync(path.join(root, "class/infiniband/mlx5_0/ports/1/hw_counters"));

  const totals = new Map<PortCounter, bigint>();
  const timers = new Map<PortCounter, NodeJS.Timeout>();
  const store = (counter: PortCounter, total: bigint) => {
    totals.set(counter, total);
    write(`ports/1/counters/${counter}`, total);
  };
  for (const counter of COUNTERS) store(counter, 0n);
  return {
    setState: (state: string) => write("ports/1/state", state),
    /** Sets a total, which then stands still. */
    set(counter: PortCounter, total: number | bigint) {
      clearInterval(timers.get(counter));
      store(counter, BigInt(total));
    },
    /** Makes a total grow by so much a second from now on. */
    setRate(counter: PortCounter, perSecond: number) {
      clearInterval(timers.get(counter));
      const [base, since] = [totals.get(counter) ?? 0n, Date.now()];
      const grown = () => BigInt(Math.round((perSecond * (Date.now() - since)) / 1000));
      timers.set(counter, setInterval(() => store(counter, base + grown()), 20).unref());
    },
    freeze: () => timers.forEach((timer) => clearInterval(timer)),
  };
}

async function exporter(root: string) {
  const tree = infinibandTree(root);
  const args = [`--path.sysfs=${root}`, "--collector.disable-defaults", "--collector.infiniband"];
  args.push("--collector.textfile", `--collector.textfile.directory=${root}`);
  /** Adds these lines to the exporter's page. */
  const offer = (lines: string[]) => {
    writeFileSync(path.join(root, "draft"), `${lines.join("\n")}\n`);
    renameSync(path.join(root, "draft"), path.join(root, "more.prom"));
  };
  const address = await freeAddress();
  const program = exporterProgram ?? "prometheus-node-exporter";
  return { ...tree, offer, address, ...service(program, args, address, "/metrics") };
}

/**
 * A real node_exporter for each host, and a Prometheus that scrapes them twice a second as
 * `instance="<host>:9100"`. It returns once Prometheus has a rate for every host.
 */
export async function startSite(
  hostNames: string[],
  { jobs = ["node"], flags = [] as string[] } = {},
) {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-site-"));
  const hosts: Record<string, Awaited<ReturnType<typeof exporter>>> = {};
  let server: ReturnType<typeof service> | undefined;
  const close = async () => {
    for (const host of Object.values(hosts)) host.freeze();
    await Promise.all([server, ...Object.values(hosts)].map((program) => program?.stop()));
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    for (const name of hostNames) {
      hosts[name] = await exporter(path.join(folder, name));
      await hosts[name].start();
    }
    const static_configs = hostNames.map((name) => ({
      targets: [hosts[name].address],
      labels: { instance: `${name}:9100` },
    }));
    const config = path.join(folder, "prometheus.yml");
    const scrape_configs = jobs.map((job_name) => ({
      job_name,
      scrape_interval: "500ms",
      static_configs,
    }));
    writeFileSync(config, JSON.stringify({ scrape_configs }));
    const args = [`--config.file=${config}`, `--storage.tsdb.path=${path.join(folder, "data")}`];
    server = service("prometheus", [...args, ...flags], await freeAddress(), "/-/ready");
    await server.start();
    await untilScraped(server.url, hostNames.length * jobs.length);
    return { url: server.url, prometheus: server, hosts, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export type Site = Awaited<ReturnType<typeof startSite>>;

async function untilScraped(url: string, hostCount: number) {
  const query = "irate(node_infiniband_port_packets_transmitted_total[1m])";
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(200)) {
    const response = await fetch(`${url}/api/v1/query?query=${encodeURIComponent(query)}`);
    const { data } = (await response.json()) as { data: { result: unknown[] } };
    if (data.result.length === hostCount) return;
  }
  throw new Error("Prometheus did not scrape every exporter within a minute.");
}
