import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { range } from "d3-array";
import { ibsimObstacle } from "../../scripts/ibsim.mjs";

/** For `skipIf(!hasIbsim)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasIbsim = Boolean(process.env.FLEETLENS_REQUIRE_IBSIM) || !ibsimObstacle();

export type TestFabric = Awaited<ReturnType<typeof startIbsim>>;

/**
 * A fat tree in ibsim's format, at 4xEDR but for `rates`, as in `{ "leaf2[1]": "1xEDR" }`. A leaf has
 * its hosts (`cn1 mlx5_0`, …) on its first ports, and then a cable to each spine's port of its number.
 */
export function simulatedFatTree({ spines = 2, leaves = 4, hostsPerLeaf = 3, rates = {} } = {}) {
  const nodes = new Map<string, string[]>();
  const plug = (node, port, other, otherPort, rate) =>
    nodes.set(node, [
      ...(nodes.get(node) ?? []),
      `[${port}] "${other}"[${otherPort}] # "${other}" lid 0 ${rate}`,
    ]);
  for (const leaf of range(1, leaves + 1)) {
    const peers = [
      ...range(1, hostsPerLeaf + 1).map((n) => [`cn${(leaf - 1) * hostsPerLeaf + n} mlx5_0`, 1]),
      ...range(1, spines + 1).map((n) => [`spine${n}`, leaf]),
    ];
    for (const [at, [peer, port]] of peers.entries()) {
      const rate = rates[`leaf${leaf}[${at + 1}]`] ?? "4xEDR";
      plug(`leaf${leaf}`, at + 1, peer, port, rate);
      plug(peer, port, `leaf${leaf}`, at + 1, rate);
    }
  }
  const heading = (name) => `${name.startsWith("cn") ? "Hca 1" : "Switch 36"} "${name}"`;
  return [...nodes].map(([name, ports]) => [heading(name), ...ports, ""].join("\n")).join("\n");
}

/**
 * A simulated InfiniBand fabric that OpenSM has routed. It is in new network and process namespaces,
 * where no other run can reach its socket, and lasts only while this process holds its input open.
 */
export async function startIbsim(netFile = simulatedFatTree(), { routing = "ftree" } = {}) {
  const obstacle = ibsimObstacle();
  if (obstacle) throw new Error(`ibsim cannot be started. ${obstacle}`);
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-ibsim-"));
  writeFileSync(path.join(folder, "net"), netFile);
  // ibsim does not end with its input, so it is then told to.
  const script = "exec ibsim -s net < <(cat; echo Quit) 2>&1";
  const simulator = spawn(
    "unshare",
    ["--net", "--pid", "--fork", "--kill-child", "bash", "-c", script],
    {
      cwd: folder,
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const exited = once(simulator, "close");
  let said = "";
  // If it has ended, `type` says why.
  simulator.stdin.on("error", () => {});
  simulator.stdout.on("data", (text) => (said += text));

  /** Types at ibsim's console, such as `Unlink "leaf2"[4]`, and gives what it says to that. */
  async function type(...commands: string[]) {
    // It repeats a comment, which shows that all before it is done.
    simulator.stdin.write([...commands, "#done", ""].join("\n"));
    while (!said.includes("#done")) {
      if (await Promise.race([once(simulator.stdout, "data").then(() => false), exited]))
        throw new Error(`ibsim has ended:\n${said}`);
    }
    const answer = said.split("#done")[0].replaceAll("sim> ", "");
    said = "";
    if (/^# /m.test(answer)) throw new Error(`ibsim refused a command:\n${answer}`);
    return answer;
  }

  /** Runs a line of shell whose InfiniBand tools see this fabric, and gives what it prints. */
  async function sh(command: string, cwd = folder) {
    const namespaces = `/proc/${simulator.pid}/ns`;
    const inside = [`--net=${namespaces}/net`, `--pid=${namespaces}/pid_for_children`];
    const env = { ...process.env, OSM_CACHE_DIR: folder, OSM_TMP_DIR: folder };
    const options = { cwd, env, timeout: 100_000, maxBuffer: 1 << 28 };
    const args = [...inside, "ibsim-run", "sh", "-ec", command];
    return (await promisify(execFile)("nsenter", args, options)).stdout;
  }

  /** Runs the subnet manager once, as is needed after a cable has come or gone. */
  const route = () => sh(`opensm --once --routing_engine ${routing} --log_file opensm.log`);

  async function stop() {
    simulator.stdin.end();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  await type()
    .then(route)
    .catch(async (error) => {
      await stop();
      throw error;
    });
  return { type, sh, route, stop };
}
