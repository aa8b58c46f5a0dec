import fc from "fast-check";
import { expect, test } from "vitest";
import { dragonfly, mesh, torus } from "../../../kernel-lib/src/network/topology/generators";
import { packTopology, unpackTopology } from "../../../kernel-lib/src/views/network/topology-codec";
import { pack, unpack } from "../../../kernel-lib/src/views/shared/pack";
import { mutationsOf, unlessRefused } from "../../support/mutations";
import { expectSound, parse, SAMPLES } from "../../support/topologies";

const topologies = [
  mesh([3, 2]),
  dragonfly({ groups: 2, switchesPerGroup: 2, hostsPerSwitch: 1 }),
  parse(SAMPLES.fabric),
  parse(SAMPLES.yaml, { name: "cube" }),
];

test.each(topologies)("$name is unpacked as it was", (topology) => {
  expect(unpackTopology(packTopology(topology))).toEqual(topology);
});

test("a grid is stored as its sizes, which have a limit", () => {
  const packed = packTopology(torus([16, 16, 16]));
  expect(packed.bytes).toBeLessThan(200);
  const huge = { ...(unpack(packed) as object), grid: { sizes: [1e6, 1e6], wraps: true } };
  expect(() => unpackTopology(pack(huge))).toThrow(/limit of 1,000,000 nodes/);
});

test("a mutated topology is sound or refused", () => {
  const samples = topologies.map((topology) => JSON.stringify(unpack(packTopology(topology))));
  const mutations = mutationsOf(samples, ["0", "1", "-1", "0.5", ",1", "null", '"', "[]"]);
  let damaged = 0;
  const property = fc.property(mutations, (text) => {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return;
    }
    const topology = unlessRefused(() => unpackTopology(pack(value)));
    if (topology) expectSound(topology);
    else damaged++;
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
  expect(damaged).toBeGreaterThan(100);
});
