import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { mpiObstacle } from "../../scripts/mpi.mjs";
import { hasPrometheus } from "../support/prometheus";

/** For `skipIf(!hasTestBed)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasTestBed =
  Boolean(process.env.FLEETLENS_REQUIRE_MPI) || (hasPrometheus && !mpiObstacle());

export const HOSTS = ["host0", "host1", "host2", "host3"];

export const testBedFile = (name: string) => join(__dirname, name);

export type TestBed = Awaited<ReturnType<typeof startTestBed>>;

/** The hosts of test-bed.sh. They last only while this process holds that script's input open. */
export async function startTestBed() {
  const obstacle = mpiObstacle();
  if (obstacle) throw new Error(`The test bed cannot be built. ${obstacle}`);
  const script = spawn(testBedFile("test-bed.sh"), { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(script, "exit");
  const isReady = await Promise.race([
    once(script.stdout, "data").then(() => true),
    exited.then(() => false),
  ]);
  if (!isReady) throw new Error("test-bed.sh failed, for the cause that it printed.");

  const namespaces = `/proc/${script.pid}/ns`;
  const enter = [
    `--net=${namespaces}/net`,
    `--mount=${namespaces}/mnt`,
    `--pid=${namespaces}/pid_for_children`,
  ];
  const onHead = (command: string[]) =>
    execFileSync("nsenter", [...enter, ...command], { encoding: "utf8", timeout: 60_000 });

  function sentBy(host: string, device: string) {
    const file = `/sys/class/net/${device}/statistics/tx_bytes`;
    return Number(onHead(["ip", "netns", "exec", host, "cat", file]));
  }
  const sentOver = (devices: string[]) =>
    HOSTS.flatMap((host) => devices.map((device) => sentBy(host, device))).reduce((a, b) => a + b);

  return {
    /** Runs the command that follows it on the head node. */
    launcher: ["nsenter", ...enter],
    onHead,
    /** What all hosts have sent so far on each network, by Linux's count and not the library's. */
    bytesSent: () => ({ ring: sentOver(["plus", "minus"]), management: sentOver(["mgmt"]) }),
    /** Ends every process in the test bed, and with them its namespaces. */
    async stop() {
      script.stdin.end();
      await exited;
    },
  };
}
