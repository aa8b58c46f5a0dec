import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readRoutes, readTopology, route } from "../../../kernel-lib/src";
import { fleetlens } from "../../support/cli";
import { spelled } from "../../support/routed-fabric";
import { hasShared, shared } from "../../support/shared";

const [cabling, tables, paths] = ["today.ibnetdiscover", "today.dump_fts", "paths.csv"].map(
  (name) => shared("data/sick-fabric", name),
);

describe.skipIf(!hasShared)("a simulated fabric that OpenSM routed", () => {
  test("has the 150 paths that ibtracert gave", async () => {
    const topology = await readTopology(cabling);
    const routes = await readRoutes(topology, tables);
    expect(routes.warnings).toEqual([]);
    const rows = readFileSync(paths, "utf8")
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((row) => row.split(","));
    expect(rows).toHaveLength(150);
    const found = rows.map(([from, to]) => [
      from,
      to,
      spelled(route(topology, from, to, { routes })),
    ]);
    expect(found).toEqual(rows);
  });

  test("and the command prints them", async () => {
    const args = ["route", "--topology", cabling, "--routes", tables, "cn018", "cn009"];
    const { status, stdout, stderr } = await fleetlens([...args, "--format", "json"]);
    expect([status, stderr]).toEqual([0, ""]);
    expect(spelled(JSON.parse(stdout))).toBe("leaf03:9 spine1:2 leaf02:1");
  });
});
