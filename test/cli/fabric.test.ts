import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { generatedFabric } from "../support/generated-fabric";
import { writeIbnetdiscover } from "../support/fabric-text";
import { hasShared, shared } from "../support/shared";
import { errorTotals, saved, smallCabling, smallListing } from "../support/small-fabric";
import { receiver, scratch } from "../support/telling";

const NARROW = { "leaf1[2]": { rate: "1xEDR" } };

/** A folder with the listings `well` and `sick`, the readings `c1` to `c3`, and any more files. */
function site(more = {}) {
  const at = scratch();
  const well = smallListing();
  const totals = (count) => errorTotals(well, { "leaf3[6]": `SymbolErrorCounter == ${count}` });
  const files = { well, sick: smallListing(NARROW), c1: totals(5), c2: totals(6), c3: totals(905) };
  for (const [name, text] of Object.entries({ ...files, ...more })) saved(at(name), text);
  const run = (line, ...rest) => fleetlens([...line.split(" "), ...rest], { cwd: at() });
  return { at, run, fabric: (line, ...rest) => run(`fabric ${line}`, ...rest) };
}

const briefly = (stdout) =>
  JSON.parse(stdout).findings.map(({ kind, severity, ends }) =>
    [severity, kind, ...ends.map(({ node, port }) => `${node}[${port}]`).sort()].join(" "),
  );

describe.skipIf(!hasShared)("on a simulated fabric's real files", () => {
  const fabric = (line) =>
    fleetlens(["fabric", ...line.split(" ")], { cwd: shared("data/sick-fabric") });
  const REST =
    "--before healthy.ibnetdiscover --routes today.dump_fts --counters earlier.ibqueryerrors";

  test.each([
    ["today.ibnetdiscover", "later.ibqueryerrors"],
    ["today.iblinkinfo", "later.ibqueryerrors"],
    ["today.ibnetdiscover", "later-ports.ibqueryerrors"],
  ])("%s with %s gives what was planted", async (file, later) => {
    const { status, stdout } = await fabric(
      `${file} ${REST} --counters ${later} --format json --fail-on fault`,
    );
    expect(briefly(stdout).sort()).toEqual([
      "fault degraded cn021[1] leaf03[5]",
      "fault degraded leaf06[10] spine2[6]",
      "fault errors leaf05[9] spine1[5]",
      "fault flapping cn051[1] leaf07[3]",
      "fault missing leaf02[12] spine4[2]",
      "notice congested leaf01[9] spine1[1]",
    ]);
    expect(status).toBe(1);
  });

  test("a state takes either tool's listing for the same cables", async () => {
    const state = `--state ${scratch()("state.json")} --format json`;
    const events = async (file) => JSON.parse((await fabric(`${file} ${state}`)).stdout).events;
    expect(await events("today.iblinkinfo")).toHaveLength(3);
    expect(await events("today.ibnetdiscover")).toEqual([]);
    expect(await events("today.iblinkinfo --before healthy.ibnetdiscover")).toEqual([]);
    expect((await events("healthy.ibnetdiscover")).map(({ cause }) => cause)).toEqual(
      Array(3).fill("mended"),
    );
  });
});

test("names both ends, the hosts behind, what to try and what was not checked", async () => {
  const { status, stdout } = await site().fabric("sick --counters c2 c3");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^sick, 28 cables: 2 faults\.\n/);
  expect(stdout).toMatch(
    /^fault: errors, leaf3\[6\] to spine2\[3\]\n.*899 more.*\n {2}Hosts behind it: cn\[9-12\]\n {2}Try: /m,
  );
  expect(stdout).toContain("fault: degraded, leaf1[2] to cn2 mlx5_0[1]\n");
  expect(stdout).toMatch(/^Not checked: .*loop, no-route/m);
  expect(stdout).toContain("every cable: missing (by pattern only), flapping");
  expect((await site().fabric("sick --before well")).stdout).toContain("cable: missing, degraded");
});

test.each([
  "sick --counters c1 --counters c2 --counters c3",
  "--counters c1 --counters c2 --counters c3 sick",
  "sick --counters c1 c2 c3",
  "--counters c1 c2 c3 sick",
  "--counters c1 c2 sick --counters c3",
  "--counters=c1 --counters=c3 sick",
  "--before well --counters c1 c3 sick --name c3",
  "--counters c? sick",
  "--counters c1 c3 -- sick",
])("takes its files in the order: %s", async (line) => {
  const { stdout } = await site().fabric(`--format json ${line}`);
  expect(briefly(stdout)).toEqual([
    "fault errors leaf3[6] spine2[3]",
    "fault degraded cn2[1] leaf1[2]",
  ]);
});

test.each([
  ["--counters c1 --counters c2", "Give the cabling"],
  ["well sick", "too many arguments"],
  ["well --fail-on new", "Add --state FILE, or use --fail-on fault"],
  ["well --webhook http://127.0.0.1:9/hooks/s3cret", "so that nothing is sent twice"],
  ["well --since 2026-01-01", "the period of --prometheus"],
  ["well --counters c1 --prometheus http://127.0.0.1:9", "cannot be used with"],
  ["well --prometheus http://me:s3cret@127.0.0.1:9", "FLEETLENS_PROMETHEUS_TOKEN"],
  ["well --state s --textfile s", "would replace the state"],
  ["well --quiet-hours -1", "quietHours takes a number from 0"],
  ["- --before -", "Only one of the files"],
  ["cut --fail-on fault", "cut short"],
])("refuses: %s", async (line, message) => {
  const { status, stdout, stderr } = await site({ cut: smallListing().split("caguid")[0] }).fabric(
    line,
  );
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("s3cret");
});

test("--fail-on gives 0 only for what was judged", async () => {
  const { fabric } = site({ "topology.conf": "SwitchName=s Nodes=cn[1-4]\n" });
  const well = await fabric("well --counters c1 c2 --fail-on fault");
  expect(well).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("no fault in what was checked"),
  });
  expect((await fabric("sick --fail-on fault")).status).toBe(1);
  const blind = await fabric("topology.conf --fail-on fault");
  expect(blind).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("nothing could be checked"),
  });
});

test("a switch that is gone takes a few lines", async () => {
  const dead = writeIbnetdiscover(smallCabling().filter(({ to }) => to !== "spine2"));
  const { fabric, run } = site({ dead });
  const { stdout } = await fabric("dead --before well");
  const cables = "missing, leaf1[6] to spine2[1] with 3 other cables";
  expect(stdout.match(/^fault: .*/gm)).toEqual([`fault: ${cables}`]);
  await fabric("dead --before well --state s");
  expect((await run("ack --state s")).stdout).toContain(cables);
  expect((await fabric("well --state s")).stdout).toContain(`${cables}: mended`);
  expect(stdout).toContain("Hosts behind it: cn[1-16]\n");
});

test("thousands of findings take a screen or two, and a few messages", async () => {
  const { before } = generatedFabric({ hosts: 2000 });
  const [{ fabric }, chat] = [
    site({ before, slow: before.replaceAll("4xHDR", "4xEDR") }),
    await receiver(),
  ];
  const { stdout } = await fabric("slow --before before");
  expect(stdout).toMatch(/^slow, 5,200 cables: 5,200 faults/);
  expect(stdout.split("\n").length).toBeLessThan(100);
  expect(stdout.length).toBeLessThan(10_000);
  const counts = [...stdout.matchAll(/^fault: degraded, ([\d,]+) /gm)].map(([, count]) =>
    Number(count.replace(",", "")),
  );
  expect(counts.reduce((a, b) => a + b)).toBe(5200);

  const told = await fabric("slow --before before --state s --webhook", chat.url);
  expect(told).toMatchObject({ status: 0, stderr: "" });
  expect(told.stdout.split("\n").length).toBeLessThan(40);
  expect(chat.bodies.length).toBeLessThan(5);
  expect((await fabric("slow --before before --state s")).stdout).toBe("");
});

test("names stay text in a terminal, a spreadsheet and Prometheus", async () => {
  const odd = smallListing(NARROW)
    .replaceAll("leaf1", "=cmd|\u202e\\x")
    .replaceAll("cn2 ", "$(reboot) ");
  const { fabric } = site({ odd });
  const { stdout } = await fabric("odd");
  expect(stdout).toContain("=cmd|\\u202e\\x[2]");
  expect(stdout).not.toContain("\u202e");
  const csv = await fabric("odd --format csv");
  expect(csv.stdout).toMatch(/^alert,kind,severity,node,.*\n\w{8},degraded,fault,"?'=cmd/);
  expect(csv.stderr).toMatch(/^note: Not checked/m);
  const text = (await fabric("odd --format prometheus --name", 'a"\nb')).stdout;
  expect(text).toMatch(
    /^fleetlens_cable_finding{.*end="=cmd\|\u202e\\\\x\[2\]".*fabric="a\\"\\nb"} 1$/m,
  );
  expect(text).toMatch(/^fleetlens_cables_checked{kind="errors",.*} 0$/m);
});

describe("with a state", () => {
  test("prints only news, which CSV keeps for a later run", async () => {
    const { at, fabric } = site();
    expect((await fabric("well --state s")).stdout).toContain("well is new to this state");
    expect((await fabric("sick --state s --format csv")).stdout).toContain("degraded");
    const told = await fabric("sick --state s --fail-on new --textfile f.prom");
    expect(told.status).toBe(1);
    expect(told.stdout).toMatch(/^.* UTC fault \w{8} opened on well: degraded, leaf1\[2\] to cn2/);
    expect(readFileSync(at("f.prom"), "utf8")).toContain(
      'fleetlens_cable_findings_open{severity="fault",acknowledged="false",fabric="well"} 1',
    );
    expect(await fabric("sick --state s --fail-on new")).toEqual({
      status: 0,
      stdout: "",
      stderr: "",
    });
    expect(await fabric("sick --state s --fail-on fault")).toEqual({
      status: 1,
      stdout: "",
      stderr: "",
    });
  });

  test("exits with 2 if an outlet fails, and keeps its URL out of everything", async () => {
    const [{ at, fabric }, chat] = [site(), await receiver()];
    saved(at("url"), `${chat.url}\n`);
    chat.status = 403;
    const failed = await fabric("sick --state s --webhook-file url");
    expect(failed).toMatchObject({ status: 2, stderr: expect.stringContaining("Not delivered") });
    expect(failed.stdout + failed.stderr + readFileSync(at("s"), "utf8")).not.toContain("s3cret");
    chat.status = 200;
    await Promise.all([1, 2].map(() => fabric("sick --state s --webhook-file url")));
    expect(chat.bodies).toHaveLength(1);
  });

  test("ack lists, quiets and accepts a cable", async () => {
    const { run, fabric } = site();
    const status = async () => (await fabric("sick --state s --fail-on fault")).status;
    expect(await status()).toBe(1);
    expect((await run("ack --state s")).stdout).toMatch(
      /^fault \w{8}: degraded, leaf1\[2\] to cn2 .*UTC\.\n$/,
    );
    const quiet = await run("ack leaf1[2] --state s --reason T7 --until 2999-01-01");
    expect(quiet.stdout).toContain("Acknowledged until 2999-01-01 00:00 UTC: T7");
    expect(await status()).toBe(0);
    await run("ack cn2 --state s --undo");
    expect(await status()).toBe(1);
    expect((await run("ack cn2 --state s --accept --changelog c.csv")).stderr).toContain(
      "Leave out --changelog",
    );
    expect((await run("ack cn2 --state s --accept")).stdout).toContain("Accepted.");
    expect(await fabric("sick --state s --fail-on fault")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/accepted as it is.*1 accepted finding/s),
    });
  });
});
