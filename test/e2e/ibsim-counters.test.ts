import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readPortCounters } from "../../kernel-lib/src/io/network/read-port-counters";
import { readTopology } from "../../kernel-lib/src/io/network/read-topology";
import { examineCounters } from "../../kernel-lib/src/network/health/examine-counters";
import { hasIbsim, startIbsim, type TestFabric } from "../support/ibsim";

const SWITCH = "leaf2[4] counted 500 more symbol errors and 20 more receive errors.";
const HOST = "cn1 mlx5_0[1] went down 4 more times.";
const QUERY = "ibqueryerrors --skip-sl";
const LEAF2 = "$(ibswitches | sed -n 's/.*\"leaf2\".* lid \\([0-9]*\\).*/\\1/p')";
const ALL = { flapping: 20, errors: 20, congested: 20 };

/** Each command, with the evidence that two runs of it give and the cables that they cover. */
const CASES = [
  [QUERY, [HOST, SWITCH], ALL],
  [`${QUERY} --report-port --data --details`, [HOST, SWITCH], ALL],
  [`${QUERY} --switch`, [SWITCH], ALL],
  [`${QUERY} --ca`, [HOST], { flapping: 12, errors: 12, congested: 12 }],
  [`${QUERY} --counters`, [], { congested: 20 }],
  [`${QUERY} --suppress LinkDownedCounter`, [SWITCH], { errors: 20, congested: 20 }],
  [
    `${QUERY} --threshold-file thresholds`,
    [HOST, SWITCH.replace("20 more", "at least 5 more")],
    { ...ALL, errors: 1 },
  ],
  [
    `perfquery ${LEAF2} 4; perfquery -x ${LEAF2} 4; perfquery -E ${LEAF2} 4`,
    [SWITCH],
    { flapping: 1, errors: 1, congested: 1 },
  ],
] as const;

describe.skipIf(!hasIbsim)("the real tools on a simulated fabric", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-counters-"));
  let fabric: TestFabric;
  beforeAll(async () => {
    fabric = await startIbsim();
    const set = (port, total) => fabric.type(`PerformanceSet ${port} PortCounters.${total}`);
    const readAll = (time) =>
      fabric.sh(
        CASES.map(
          ([command], at) => `(date -Is -d @${time}; ${command} || true) >> ${at} 2>&1`,
        ).join("\n"),
        folder,
      );
    await fabric.sh("ibnetdiscover > fabric; echo PortRcvErrors=15 > thresholds", folder);
    await set('"leaf2"[4]', "SymbolErrorCounter=40");
    await readAll(1.7e9);
    await set('"leaf2"[4]', "SymbolErrorCounter=540");
    await set('"leaf2"[4]', "PortRcvErrors=20");
    await set('"cn1 mlx5_0"[1]', "LinkDownedCounter=4");
    await readAll(1.7e9 + 60);
  });
  afterAll(async () => {
    await fabric?.stop();
    rmSync(folder, { recursive: true });
  });

  test.each(CASES.map((one, at) => [...one, at]))("%s", async (_, evidence, cables, at) => {
    const topology = await readTopology(path.join(folder, "fabric"));
    const readings = await readPortCounters(path.join(folder, String(at)));
    const { findings, checked } = examineCounters(topology, readings);
    expect([findings.map((finding) => finding.evidence), checked]).toEqual([evidence, cables]);
  });

  test("a file that is given twice is refused", async () => {
    const twice = [path.join(folder, "0"), `${folder}/./0`];
    await expect(readPortCounters(twice)).rejects.toThrow("given twice");
  });
});
