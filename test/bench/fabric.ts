import assert from "node:assert/strict";
import path from "node:path";
import { median } from "../../kernel-lib/src/core/stats/quantile";
import { cliScript } from "../support/cli-process";
import { generatedFabric } from "../support/generated-fabric";
import { peerPython } from "../support/jupyter";
import { withFiles, type Benchmark } from "./harness";
import { runTimed } from "./read";

const RUNS = 5;

function findingsIn(json: string): string[] {
  return JSON.parse(json).findings.map(
    ({ kind, ends }) => `${kind}: ${ends.map(({ node, port }) => `${node}[${port}]`).sort()}`,
  );
}

export const fabricLarge: Benchmark = {
  name: "fabric",
  async run() {
    const { planted, ...files } = generatedFabric({ hosts: 20_000 });
    const expected = planted.map((finding) => {
      const [kind, cable] = finding.replace(" mlx5_0", "").split(": ");
      return `${kind}: ${cable.split(" to ").sort()}`;
    });
    const [python, script] = [await peerPython(), path.join(__dirname, "fabric_peer.py")];
    // The two take turns, so that other load on the machine slows both alike.
    const turns = await withFiles(files, (pathOf) => {
      const [today, before, earlier, later] = ["today", "before", "earlier", "later"].map(pathOf);
      const flags = ["--before", before, "--counters", earlier, later, "--format", "json"];
      return Array.from({ length: RUNS }, () => ({
        ours: runTimed(process.execPath, [cliScript, "fabric", today, ...flags]),
        theirs: runTimed(python, [script, today, before, earlier, later]),
      }));
    });
    for (const { ours, theirs } of turns) {
      assert.deepEqual(findingsIn(ours.stdout).sort(), expected.sort());
      assert.equal(Number(theirs.stdout), planted.length);
    }
    const [value, peer] = ["ours", "theirs"].map((who) =>
      median(turns.map((turn) => turn[who].seconds)),
    );
    return [
      {
        name: "fleetlens fabric, 20,000 hosts",
        value,
        target: 3,
        unit: "s",
        peer: { name: "a Python script that only diffs", value: peer },
      },
    ];
  },
};
