import { range } from "d3-array";
import { expect, test } from "vitest";
import { linkLoads, optimiseMapping, pattern, route } from "../../../kernel-lib/src";
import { NO_PORT } from "../../../kernel-lib/src/network/routes/routes";
import { startStudy } from "../../../kernel-lib/src/tuning/trials/start-study";
import { packTopology } from "../../../kernel-lib/src/views/network/topology-codec";
import { openStudy, packJob, packTrial } from "../../../kernel-lib/src/views/tuning/study-codec";
import { fleetlens } from "../../support/cli";
import { routedFabric } from "../../support/routed-fabric";
import { folderOf } from "../../support/table-files";
import { matrixOf } from "../../support/traffic";

const { cabling, dump, topology, routes, rerouted } = routedFabric();
/** All four go from the first leaf to odd hosts, which the tables reach by the first spine. */
const colliding = matrixOf([0, 4, 10], [1, 6, 10], [2, 8, 10], [3, 10, 10]);

test("flows that the model spreads over two spines collide on one", () => {
  expect(linkLoads(topology, colliding)).toMatchObject({ maxLinkLoad: 20, routing: "shortest" });
  expect(linkLoads(topology, colliding, { routes })).toMatchObject({
    maxLinkLoad: 40,
    routing: "tables",
  });
  expect(linkLoads(topology, colliding, { routes, routing: "shortest" }).maxLinkLoad).toBe(20);
  expect(() => linkLoads(topology, colliding, { routing: "tables" })).toThrow("--routes");
});

test("each rail takes an equal share, on the path that route gives", () => {
  const two = routedFabric({ leaves: 2, rails: 2 });
  const { links } = linkLoads(two.topology, matrixOf([0, 5, 10]), { routes: two.routes });
  const expected = new Float64Array(links.length);
  for (const from of ["cn1 mlx5_0", "cn1 mlx5_1"]) {
    for (const { link } of route(two.topology, from, "cn6", { routes: two.routes }).cables)
      expected[link] += 5;
  }
  expect(links).toEqual(expected);
});

test("all-to-all, which has no rows, gives what its pairs give, also with an adapter down", () => {
  const { topology, routes } = routedFabric({ rails: 2, without: "leaf1[2]" });
  const pairs = range(19).flatMap((a) => range(19).flatMap((b) => (a === b ? [] : [[a, b, 1]])));
  const [short, long] = [pattern("all-to-all", { ranks: 19 }), matrixOf(...pairs)].map(
    (traffic) => linkLoads(topology, traffic, { routes }).links,
  );
  expect(short).toEqual(long);
});

test.each(["ring", "all-to-all"] as const)("a loop on a path of %s is explained", (name) => {
  const options = { routes: rerouted(["leaf2", "cn5", 5]) };
  expect(() => linkLoads(topology, pattern(name, { ranks: 12 }), options)).toThrow(
    /no path from "cn\d" to "cn5".*in a loop: spine1\[2\] → leaf2\[5\].*--nodes/,
  );
});

test("the search parts two flows that only the tables show to collide", async () => {
  // Two teams of four, each on a leaf. A host that also sends to the other team sends 16 in all.
  const teams = range(8).flatMap((a) => range(4).map((b) => [a, (a & 4) + b, 2]));
  const traffic = matrixOf(...teams, [0, 4, 10], [1, 6, 10]);
  const job = { nodes: "cn[1-8]" };
  const busiest = async (known) => {
    const options = { ...job, ...known, objective: "max-link-load", effort: 0.1 };
    const mapping = await optimiseMapping(topology, traffic, options);
    return linkLoads(topology, traffic, { ...job, mapping, routes }).maxLinkLoad;
  };
  expect([await busiest({}), await busiest({ routes })]).toEqual([20, 16]);
});

test("the search avoids the detours and the dead ends of the tables", async () => {
  // From cn1, cn5 is two hops farther than it need be, and there is no way back.
  const routes = rerouted(
    ["leaf1", "cn5", 6],
    ["spine2", "cn5", 3],
    ["leaf3", "cn5", 5],
    ["leaf2", "cn1", NO_PORT],
  );
  const options = { routes, nodes: ["cn1", "cn5", "cn9"] };
  const traffic = matrixOf([0, 1, 100], [0, 2, 1]);
  expect(linkLoads(topology, traffic, options).hopBytes).toBe(604);
  const mapping = await optimiseMapping(topology, traffic, options);
  expect(linkLoads(topology, traffic, { ...options, mapping }).hopBytes).toBe(404);
});

test("a saved study makes new trials by the tables", () => {
  const { plan, trials } = startStudy(topology, colliding, { routes, routing: "shortest" });
  const payload = {
    topology: packTopology(topology),
    job: packJob(plan),
    trials: trials.map(packTrial),
  };
  const study = openStudy({ kind: "tuning", ...JSON.parse(JSON.stringify(payload)) });
  study.run(study.setupOf({ routing: "tables", ranksPerNode: 1 }, "default"));
  expect(study.trials.map(({ maxLinkLoad }) => maxLinkLoad)).toEqual([20, 40]);
});

test("the commands name their routing, and tune says how to launch", async () => {
  const cwd = folderOf({ net: cabling, fts: dump });
  const run = async (...args: string[]) =>
    (await fleetlens([...args, "--topology", "net", "--pattern", "ring"], { cwd })).stdout;
  expect(await run("traffic")).toMatch(/Routing +shortest \(modelled\)/);
  expect(await run("traffic", "--routes", "fts")).toMatch(/Routing +tables, from fts/);
  const tuned = await run(
    "tune",
    "--routes",
    "fts",
    "--effort",
    "0.01",
    "--out",
    "my ranks",
    "--out-format",
    "rankfile",
  );
  expect(tuned).toContain("Routing: tables, from fts");
  expect(tuned).toContain("Open MPI 4: mpirun --rankfile 'my ranks'");
  expect(tuned).toContain("Open MPI 5: mpirun --map-by rankfile:file='my ranks'");
});
