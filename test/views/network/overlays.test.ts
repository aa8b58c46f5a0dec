import { readFileSync } from "node:fs";
import path from "node:path";
import { randomLcg } from "d3-random";
import { describe, expect, test } from "vitest";
import {
  demoFabric,
  diagnoseJob,
  fabricHealth,
  fatTree,
  network,
  route,
  type NetworkOptions,
} from "../../../kernel-lib/src";
import { addressesOf } from "../../../kernel-lib/src/network/routes/routes";
import { jobLighter } from "../../../kernel-lib/src/views/network/overlay/job-light";
import { openNetworkPayload } from "../../../kernel-lib/src/views/network/payload";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { pack, unpack } from "../../../kernel-lib/src/views/shared/pack";
import { generatedRoutes } from "../../support/generated-routes";
import { slurmShapes } from "../../support/slurm-shapes";
import { surface } from "../../support/small-fleet";

const { frames, ...site } = demoFabric();
const { topology, before, counters, routes, jobs } = site;
const health = fabricHealth(topology, { before, counters });

const saved = (options: NetworkOptions, fabric = topology) =>
  parsePayload(JSON.parse(JSON.stringify(network(fabric, [], options).payload)));
const words = (...args: Parameters<typeof saved>) => drawStill(saved(...args), surface).description;

/** The rows of the still picture's marks of one role. */
const drawn = (options: NetworkOptions, role: string, fabric = topology) =>
  drawStill(saved(options, fabric), surface)
    .spec.marks.filter(({ marks }) => marks[0].name === `fl-${role}`)
    .flatMap(({ data }) => data[0].values);

test("a network with no overlay stores none", () => {
  expect(network(topology, frames, { job: undefined }).payload).not.toHaveProperty("overlays");
});

test("overlays saved in format 1 open whole", () => {
  // Users' notebooks hold payloads like these. The file is never regenerated.
  const file = path.join(__dirname, "../fixtures/network-overlays-v1.json");
  const payloads = JSON.parse(readFileSync(file, "utf8"));
  expect(payloads.map(parsePayload)).toEqual(payloads);
  const [payload, ofHealth] = payloads;
  const [gone] = openNetworkPayload(ofHealth).overlays.list.findings;
  expect(gone).toMatchObject({ kind: "missing", nodes: [7, 1], link: null });
  const { topology, overlays } = openNetworkPayload(payload);
  expect(overlays.jobs.map(({ id }) => id)).toEqual(["4711", "4718", "4720", "4723", "4726"]);
  const { hops } = route(topology, "cn01", "cn35", { routes: overlays.routes });
  expect(hops.map(({ node }) => node)).toEqual(["leaf1", "spine3", "leaf5"]);
  expect(drawStill(payload, surface).description).toMatch(
    /share of capacity.*Lit: 16 hosts.*real.*1\. Fault · node · cn12.*job 4718.*--exclude='cn12'/s,
  );
});

describe("findings", () => {
  test("the plain text has each with its evidence and remedy", () => {
    const text = words({ findings: health });
    expect(text).toContain("1. Fault · missing · leaf4[10] to spine2[4]");
    for (const { evidence, remedy } of health.findings) {
      expect(text).toContain(evidence);
      expect(text).toContain(remedy);
    }
  });

  test("each has its number in the picture, and only the missing cable is dashed", () => {
    const numbers = drawn({ findings: health }, "mark-name").map(({ text }) => text);
    expect(numbers).toEqual(health.findings.map((_, index) => String(index + 1)));
    const dashed = drawn({ findings: health }, "mark").filter((one) => one.strokeDash.length > 0);
    expect(dashed.map(({ path }) => path.match(/M/g).length)).toEqual([1]);
  });

  test("those of the synthetic fabric are labelled so, under any title", () => {
    expect(words({ findings: health, title: "Ours" })).toMatch(/^Synthetic data/);
  });

  test("no number covers a node", async () => {
    for (const findings of [health, await diagnoseJob("4711", site)]) {
      const nodes = drawn({ findings }, "node");
      const numbers = drawn({ findings }, "mark-name");
      const covers = ({ x, y }) =>
        nodes.some(
          ({ xc, yc, width }) => Math.max(Math.abs(xc - x), Math.abs(yc - y)) < width / 2 + 8,
        );
      expect(numbers.length).toBeGreaterThan(3);
      expect(numbers.filter(covers)).toEqual([]);
    }
  });

  test("a switch that is gone is marked at each switch that it was cabled to", () => {
    const [today, earlier] = [3, 4].map((spines) =>
      fatTree({ leaves: 6, spines, hostsPerLeaf: 4 }),
    );
    const findings = fabricHealth(today, { before: earlier });
    expect(words({ findings }, today)).toMatch(
      /1\. Fault · missing · .*spine3.* with 5 other cables/,
    );
    const dashed = drawn({ findings }, "mark", today).filter((one) => one.strokeDash.length > 0);
    expect(dashed.map(({ path }) => path.match(/M/g).length)).toEqual([6]);
  });

  test("no finding is never said without what was not checked", () => {
    const clean = fabricHealth(before);
    expect(clean.notes).not.toEqual([]);
    const text = words({ findings: clean }, before);
    expect(text).toMatch(
      /No finding among 96 cables\. Checked on .*degraded.* Not checked: .*errors/,
    );
    for (const note of clean.notes) expect(text).toContain(note);
  });

  test("a kind that was checked on a few cables says so, and no check gives no all-clear", () => {
    const findings = { ...fabricHealth(before), checked: { degraded: 96, errors: 3 } };
    expect(words({ findings }, before)).toContain(
      "every cable: degraded. Checked on 3 of 96 cables: errors.",
    );
    const text = words({ findings: fabricHealth(slurmShapes.tree) }, slurmShapes.tree);
    expect(text).toContain("Nothing could be checked");
    expect(text).not.toContain("No finding");
  });

  test("those of another topology are refused", () => {
    const other = fatTree({ leaves: 6, spines: 4, hostsPerLeaf: 8 });
    expect(() => network(other, [], { findings: health })).toThrow("of another topology");
  });

  test("more than an output can hold are counted", () => {
    const findings = { ...health, findings: Array(30_000).fill(health.findings[1]) };
    const { list } = openNetworkPayload(saved({ findings })).overlays;
    expect(list.summary).toContain("30,000 faults");
    expect(list.notes[0]).toContain(`worst ${list.findings.length.toLocaleString("en")} of 30,000`);
  });

  test("a mark outside the topology is damage", () => {
    const payload = saved({ findings: health });
    const lists = unpack(payload.overlays.lists);
    lists.list.findings[1].link = topology.links.length;
    const damaged = { ...payload, overlays: { lists: pack(lists) } };
    expect(() => openNetworkPayload(damaged)).toThrow("damaged");
  });
});

describe("a job", () => {
  const litSwitches = (options: NetworkOptions) => {
    const { overlays } = openNetworkPayload(saved(options));
    const { nodes } = jobLighter(topology, overlays.routes)(overlays.jobs[0]);
    return topology.nodes.flatMap(({ id, kind }, at) => (nodes[at] && kind !== "host" ? id : []));
  };

  test("lights the switches of its real routes, or else of every shortest path", () => {
    expect(litSwitches({ job: "cn01,cn10", routes })).toEqual([
      "spine1",
      "spine2",
      "leaf1",
      "leaf2",
    ]);
    expect(litSwitches({ job: "cn01,cn10" })).toHaveLength(6);
    expect(words({ job: "cn01,cn10", routes })).toContain("The paths are real");
    expect(words({ job: "cn01,cn10" })).toContain("The paths are modelled");
  });

  test("a cable that it uses one way is lit from end to end", () => {
    // The tables send by spine2 one way and by spine1 the other, so 4 of the 6 cables are one-way.
    const links = drawn({ job: "cn01,cn10", routes }, "link");
    const lit = links.filter(({ stroke }) => stroke !== links[0].stroke);
    expect(lit).toHaveLength(2 * 6);
  });

  test("the way that it does not use has no counter's colour", () => {
    const { payload } = network(topology, frames, { job: "cn01,cn10", routes });
    const picture = JSON.stringify(drawStill(payload, surface).spec);
    expect(picture.match(/#c3c7cb|rgb\(195, ?199, ?203\)/g)).toHaveLength(4);
  });

  test("an uplink that its switch has lost is marked boldly, and that of another switch faintly", () => {
    const opacityFor = (job: string) =>
      drawn({ findings: health, jobs, job, routes }, "mark").find(
        (one) => one.strokeDash.length > 0,
      ).opacity;
    expect(opacityFor("4720")).toBe(1);
    expect(opacityFor("4726")).toBeLessThan(1);
  });

  test("the doubts about the tables come with its real paths", () => {
    const warnings = ["Entries that name no GUID were matched by their LIDs."];
    expect(words({ job: "cn01,cn10", routes: { ...routes, warnings } })).toContain(warnings[0]);
  });

  test("a host that the topology lacks gets a note, and an unknown job an error", () => {
    expect(words({ job: "cn[63-66]" })).toMatch(/Lit: 2 hosts.*lacks 2 hosts: cn\[65-66\]/);
    expect(() => saved({ jobs, job: "4712" })).toThrow('"4712" is neither the id');
  });

  test("a diagnosis chooses its job, and offers its neighbours", async () => {
    const { overlays } = openNetworkPayload(saved({ findings: await diagnoseJob("4711", site) }));
    expect(overlays.job).toBe("4711");
    expect(overlays.jobs.map(({ label }) => label)).toEqual([
      "4711 · cfd · 16 nodes",
      "4718 · checkpoint · 6 nodes",
    ]);
  });

  test("a diagnosis of a hostlist is lit too, and labelled if it is synthetic", async () => {
    const findings = await diagnoseJob("cn[11-12]", site);
    expect(words({ findings })).toMatch(
      /^Synthetic data.*Job cn\[11-12\] · 2 nodes\. Lit: 2 hosts/s,
    );
  });
});

test("tables that would bloat a notebook are left out, and the job's paths stay real", () => {
  const large = fatTree({ leaves: 200, spines: 60, hostsPerLeaf: 40 });
  const random = randomLcg(1);
  const addresses = addressesOf(large);
  // Each leaf sends up at random, so that its table hardly deflates.
  const { tables: tidy, ...rest } = generatedRoutes(large);
  const tables = tidy.map((table, node) =>
    large.nodes[node].id.startsWith("leaf")
      ? table.map((port) => (port > 40 && port <= 100 ? 41 + Math.floor(60 * random()) : port))
      : table,
  );
  const options = { routes: { ...rest, tables, addresses }, job: "node[0,100]" };
  const payload = saved(options, large);
  expect(JSON.stringify(payload.overlays).length).toBeLessThan(2000);
  const { overlays } = openNetworkPayload(payload);
  expect(overlays.notes[0]).toMatch(/leaves out the tables.*modelled, except those of "node/);
  expect(jobLighter(large)(overlays.jobs[0]).description).toMatch(
    /the [46] cables.*paths are real/,
  );
});
