import path from "node:path";
import { range } from "d3-array";
import { describe, expect, onTestFinished, test } from "vitest";
import { fabricHealth, readRoutes, readTopology, route } from "../../../kernel-lib/src";
import { hasIbsim, simulatedFatTree, startIbsim } from "../../support/ibsim";
import { spelled } from "../../support/routed-fabric";
import { folderOf } from "../../support/table-files";

async function simulate(netFile: string, routing?: string) {
  const fabric = await startIbsim(netFile, { routing });
  onTestFinished(fabric.stop);
  const folder = folderOf({});
  const save = async (command: string) => {
    const file = path.join(folder, command.replace(/\W/g, "").slice(0, 40));
    await fabric.sh(`(${command}) > ${file} 2>&1`);
    return file;
  };
  const scan = async (tool = "ibnetdiscover") => readTopology(await save(`${tool} 2>/dev/null`));
  /** ibtracert gives the port by which each hop left the one before. */
  const traced = async (from: number, to: number) => {
    const hops = [
      ...(await fabric.sh(`ibtracert ${from} ${to}`)).matchAll(/^\[(\d+)\].*"(.*)"$/gm),
    ];
    return hops
      .slice(1)
      .map(([, port], at) => `${hops[at][2]}:${port}`)
      .join(" ");
  };
  return { ...fabric, save, scan, traced };
}

const adapterPorts = ({ nodes }) =>
  nodes.flatMap(({ name, ports = [] }) =>
    ports.map(({ port, lid }) => ({ name: `${name}[${port}]`, lid })),
  );
const routeFindings = (topology, routes) =>
  fabricHealth(topology, { routes }).findings.filter(({ kind }) => /loop|route/.test(kind));

describe.skipIf(!hasIbsim)("on a simulated fabric", () => {
  test("every form of the tables gives ibtracert's paths, with two LIDs and two ports an adapter", async () => {
    const second = '[2] "leaf3"[9] # "leaf3" lid 0 4xEDR\n';
    const net = simulatedFatTree({ leaves: 3, hostsPerLeaf: 2 })
      .replace(/Hca 1 ("cn2 mlx5_0"\n)/, `Hca 2 $1${second}`)
      .replace(/Switch 36 "leaf3"\n/, '$&[9] "cn2 mlx5_0"[2] # "cn2 mlx5_0" lid 0 4xEDR\n');
    const { sh, save, scan, traced } = await simulate(net, "minhop");
    const earlier = await scan();
    await sh(
      "opensm --once --lmc 1 --reassign_lids -D 0x43 --dump_files_dir . --log_file opensm.log",
    );
    const topology = await scan();
    const ports = adapterPorts(topology);
    expect(ports).toHaveLength(7);
    expect(ports).not.toEqual(adapterPorts(earlier));

    const lids = topology.nodes.flatMap(({ kind, lids }) => (kind === "switch" ? lids : []));
    const routes = await readRoutes(
      topology,
      await save(`for lid in ${lids.join(" ")}; do ibroute $lid; done`),
    );
    expect(routes.warnings.join(" ")).toContain("LMC");
    for (const from of [ports[0], ports[2]]) {
      for (const to of ports.filter((other) => other !== from)) {
        expect(spelled(route(topology, from.name, to.name, { routes }))).toBe(
          await traced(from.lid, to.lid),
        );
      }
    }

    const forms = [
      "dump_fts",
      "dump_fts -n",
      "dump_fts -a",
      "dump_fts -M; dump_fts",
      "cat opensm-lfts.dump",
    ];
    for (const form of forms) {
      expect((await readRoutes(topology, await save(form))).tables, form).toEqual(routes.tables);
    }
    const dump = await save("dump_fts");
    const named = (one, tables) =>
      ports.map((to) => spelled(route(one, "cn1", to.name, { routes: tables })));
    for (const other of [earlier, await scan("ibnetdiscover -p")]) {
      expect(named(other, await readRoutes(other, dump))).toEqual(named(topology, routes));
    }
  }, 120_000);

  test("a pulled cable is a dead port until the subnet manager sweeps", async () => {
    const { type, route: sweep, save, scan } = await simulate(simulatedFatTree());
    await type('Unlink "leaf2"[4]');
    const topology = await scan();
    const stale = routeFindings(topology, await readRoutes(topology, await save("dump_fts")));
    expect(stale.map(({ ends: [{ node, port }] }) => `${node}[${port}]`).sort()).toEqual([
      "leaf2[4]",
      "spine1[2]",
    ]);
    await sweep();
    expect(routeFindings(topology, await readRoutes(topology, await save("dump_fts")))).toEqual([]);
  }, 120_000);

  test("the last LID of 64, which the tools may leave out, is no fault", async () => {
    const { save, scan } = await simulate(
      simulatedFatTree({ spines: 4, leaves: 6, hostsPerLeaf: 9 }),
    );
    const topology = await scan();
    expect(adapterPorts(topology).map(({ lid }) => lid)).toContain(64);
    const routes = await readRoutes(topology, await save("dump_fts"));
    expect(routeFindings(topology, routes)).toEqual([]);
    const unknown = range(2, 55).filter(
      (n) => route(topology, "cn1", `cn${n}`, { routes }).finding,
    );
    expect(unknown.length).toBeLessThanOrEqual(1);
  }, 120_000);
});
