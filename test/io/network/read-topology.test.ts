import { describe, expect, test } from "vitest";
import { readBoxfish, readTopology } from "../../../kernel-lib/src/io/network/read-topology";
import { Gap } from "../../../kernel-lib/src/network/counters/frame";
import { hasShared, shared } from "../../support/shared";
import { census, expectSound } from "../../support/topologies";

test("a wrong source or option is named", async () => {
  await expect(readTopology("nowhere.conf")).rejects.toThrow(/nowhere.conf: There is no such file/);
  await expect(readTopology([] as never)).rejects.toThrow(/a path or a URL/);
  await expect(readTopology("a", { nam: "b" } as never)).rejects.toThrow(/no option "nam"/);
});

describe.skipIf(!hasShared)("real files", () => {
  test.each<[string, string | undefined, number[]]>([
    ["slurm/man-tree.conf", undefined, [18, 4, 0, 21]],
    ["slurm/man-block.conf", undefined, [128, 5, 0, 132]],
    ["slurm/man-ring.conf", undefined, [16, 0, 0, 16]],
    ["slurm/testcase1-topology.conf", undefined, [10_000, 529, 0, 10_528]],
    ["slurm/man-topology.yaml", undefined, [4, 3, 0, 6]],
    ["slurm/man-topology.yaml", "topo2", [16, 5, 0, 20]],
    ["slurm/man-topology.yaml", "topo4", [16, 0, 0, 16]],
    ["slurm/man-topology.yaml", "topo5", [32, 0, 0, 96]],
    ["infiniband/ndr-fabric.ibnetdiscover", undefined, [542, 40, 40, 1114]],
    ["infiniband/ports.ibnetdiscover", undefined, [3, 4, 0, 4]],
    ["bluegene/bgpc_meta.yaml", undefined, [512, 0, 0, 1536]],
  ])("%s %s has its hosts, switches, others and cables", async (file, name, counts) => {
    const topology = await readTopology(shared("data", file), { name });
    expectSound(topology);
    expect(census(topology)).toEqual(counts);
    expect(new Set(topology.nodes.map((node) => node.name)).size).toBe(topology.nodes.length);
  });

  test("the Blue Gene/P run has its frames, packets and overflows", async () => {
    const { frames } = await readBoxfish(shared("data/bluegene/bgpc_meta.yaml"));
    expect([frames.length, new Set(frames.map(({ label }) => label)).size]).toEqual([17, 10]);

    const [{ name, nodes, links }] = frames[0].counters;
    const packets = [...(links?.values ?? [])];
    const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b);
    expect([name, Math.min(...packets), Math.max(...packets)]).toEqual(["packets", 63, 17_304]);
    expect([sum(packets), sum(nodes.values)]).toEqual([30_908_106, 30_908_106]);

    const all = frames.flatMap(({ counters }) => counters);
    const gaps = all.flatMap((counter) => [...(counter.nodes.gaps ?? [])]);
    expect(gaps.filter((gap) => gap === Gap.overflow)).toHaveLength(13);
    expect(all.some((counter) => counter.nodes.values.some((value) => value < 0))).toBe(false);
    expect(frames[16].label).toBe("Region 0");
    expect(sum(frames[16].counters.map((counter) => sum(counter.nodes.values)))).toBe(0);
  });
});
