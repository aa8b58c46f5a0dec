import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readTopology } from "../../../kernel-lib/src";
import { fleetlens } from "../../support/cli";
import { hasShared, shared } from "../../support/shared";
import { scratch } from "../../support/telling";
import { census } from "../../support/topologies";

const sample = (name: string) => shared("cases/network", name);

describe.skipIf(!hasShared)("topologies as sites have them", () => {
  test("a host file names the hosts of adapters such as cn01.mlx5_0", async () => {
    const [topology, out] = [sample("dotted-names.ibnetdiscover"), scratch()("hosts")];
    await fleetlens(["tune", "--topology", topology, "--pattern", "ring", "--out", out]);
    expect(readFileSync(out, "utf8").trim().split("\n").sort()).toEqual(["cn01", "cn02"]);
  });

  test("a scan with a warning of rdma-core 44 is read, with a note", async () => {
    const fabric = await readTopology(sample("with-warning.ibnetdiscover"));
    expect(census(fabric)).toEqual([2, 1, 1, 4]);
    expect(fabric.warnings).toEqual([expect.stringMatching(/1 warning.*on line 2/)]);
  });

  test.each(["scontrol-blocks.txt", "blocks.conf"])("%s is two joined blocks", async (name) => {
    const blocks = await readTopology(sample(name));
    expect(census(blocks)).toEqual([8, 3, 0, 10]);
    expect(new Set(blocks.nodes.flatMap(({ group }) => group ?? [])).size).toBe(2);
    const { stdout } = await fleetlens([
      "traffic",
      "--topology",
      sample(name),
      "--pattern",
      "ring",
    ]);
    // Six messages stay in a block, and two cross between the blocks.
    expect(stdout).toMatch(/^Hop-bytes +20 /m);
  });

  test("two regions make one torus", async () => {
    const { grid, nodes } = await readTopology(sample("torus-regions.yaml"));
    expect(grid).toEqual({ sizes: [4, 2, 2], wraps: true });
    expect(nodes.slice(0, 5).map(({ id }) => id.slice(4))).toEqual(["01", "02", "09", "10", "03"]);
  });
});
