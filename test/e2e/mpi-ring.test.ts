import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readTopology } from "../../kernel-lib/src/io/network/read-topology";
import { isUnderWay } from "../../kernel-lib/src/tuning/trials/measured-trial";
import { unpackFrame } from "../../kernel-lib/src/views/network/frames-codec";
import {
  MEANS_METHOD,
  SET_METHOD,
  STATE_METHOD,
  type KnobsState,
  type ShownTrial,
  type TrialMeans,
} from "../../kernel-lib/src/views/network/knobs-protocol";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { connectPage } from "../mpi-ring/page";
import { hasTestBed, HOSTS, startTestBed, testBedFile, type TestBed } from "../mpi-ring/test-bed";
import { startKernel, type TestKernel } from "../support/kernel";

const TOLERANCE = 0.05;
const SIDES = [
  ["before", "crossed"],
  ["after", "straight"],
] as const;
type Side = (typeof SIDES)[number][0];

describe.skipIf(!hasTestBed)("an MPI job on four hosts in network namespaces (needs root)", () => {
  let bed: TestBed;
  let kernel: TestKernel;
  let request: ReturnType<typeof connectPage>;
  let trial: ShownTrial;
  let bytesAt: Record<"start" | "launched" | "scraped" | "end", ReturnType<TestBed["bytesSent"]>>;
  let launchedOn: string[];

  async function runCell(code: string) {
    const cell = await kernel.run(code);
    if (cell.reply.status !== "ok") throw new Error(cell.reply.traceback.join("\n"));
    return cell;
  }

  /** Turns the knob as the page does, and waits for the end of its trial. */
  async function tryOrder(order: string) {
    await request(SET_METHOD, { order });
    for (let version: number | null = null; ;) {
      const state = (await request(STATE_METHOD, version)) as KnobsState;
      const latest = state.trials[state.trials.length - 1];
      if (latest.state === "measured") return latest;
      if (!isUnderWay(latest)) throw new Error(`The trial ${latest.state}: ${latest.message}`);
      version = state.version;
    }
  }

  async function modelOf(order: string): Promise<{ maxLinkLoad: number; links: number[] }> {
    return JSON.parse((await runCell(`printModel("${order}")`)).text);
  }

  const figureOf = (counter: string, figure: string, side: Side) =>
    trial.figures.find((one) => one.counter === counter && one.figure === figure)?.[side] ?? NaN;

  // The model counts in what one rank sends. So does this, whatever pace the job could keep.
  const inModelUnits = (rate: number, side: Side) =>
    rate / (figureOf("sent", "total", side) / HOSTS.length);
  const busiestLink = (side: Side) => inModelUnits(figureOf("bytes", "busiest link", side), side);

  beforeAll(async () => {
    bed = await startTestBed();
    const start = bed.bytesSent();
    const names = bed.onHead([testBedFile("launch.sh"), "/run/hostfile", "hostname"]);
    launchedOn = names.trim().split("\n").sort();
    const launched = bed.bytesSent();

    // The kernel cannot see this process from its namespace, and would take itself for an orphan.
    const env = { JPY_PARENT_PID: "", TEST_BED_FOLDER: testBedFile(".") };
    kernel = await startKernel({ launcher: bed.launcher, env });
    const cell = await runCell(readFileSync(testBedFile("cell.ts"), "utf8"));
    request = connectPage(kernel, cell.contents("display_data")[0].data[MIME_TYPE].stream.id);
    await runCell(
      "while (stream.frames().length === 0) await new Promise((go) => setTimeout(go, 50))",
    );
    const scraped = bed.bytesSent();

    await tryOrder("crossed");
    trial = await tryOrder("straight");
    bytesAt = { start, launched, scraped, end: bed.bytesSent() };
  });

  afterAll(async () => {
    await bed?.stop();
    await kernel?.stop();
  });

  test("a knob changes the host order, and the busiest link halves", () => {
    expect(trial).toMatchObject({
      previous: { order: "crossed" },
      settings: { order: "straight" },
    });
    const ratio = busiestLink("after") / busiestLink("before");
    expect(Math.abs(ratio / 0.5 - 1)).toBeLessThan(TOLERANCE);
  });

  test.each(SIDES)(
    "%s it, in %s order, every link carries what the model says",
    async (side, order) => {
      const model = await modelOf(order);
      expect(Math.abs(busiestLink(side) / model.maxLinkLoad - 1)).toBeLessThan(TOLERANCE);

      const means = (await request(MEANS_METHOD, trial.number)) as Required<TrialMeans>;
      const ring = await readTopology(testBedFile("topology.yaml"));
      const bytes = unpackFrame(ring, means[side]).counters.find(({ name }) => name === "bytes");
      const measured = Array.from(bytes?.links?.values ?? [], (rate) => inModelUnits(rate, side));
      expect(measured).toHaveLength(2 * HOSTS.length);
      model.links.forEach((load, link) => {
        // A link that the model leaves idle may carry acknowledgements.
        const error = Math.abs(measured[link] - load) / Math.max(load, 1);
        expect(error, `link ${link}`).toBeLessThan(TOLERANCE);
      });
    },
  );

  test("the launcher and the scrapes use the management network, and put no byte on the ring", () => {
    const { start, launched, scraped } = bytesAt;
    expect(launchedOn).toEqual(HOSTS);
    expect(launched.management).toBeGreaterThan(start.management);
    expect(scraped.management).toBeGreaterThan(launched.management);
    expect(scraped.ring).toBe(0);
  });

  test("the job's data stays off the management network", () => {
    // One stray connection would put a tenth of the ring's bytes there, or more.
    expect(bytesAt.end.management / bytesAt.end.ring).toBeLessThan(0.02);
  });
});
