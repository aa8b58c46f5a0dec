import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { cliScript, fleetlens } from "../support/cli";
import { blocks } from "../support/docs";
import { writeIbnetdiscover } from "../support/fabric-text";
import { hasIbsim, simulatedFatTree, startIbsim } from "../support/ibsim";
import {
  alertmanager,
  hasAlertmanager,
  hasPrometheus,
  startSite,
  textfileExporter,
} from "../support/prometheus";
import { saved, smallListing } from "../support/small-fabric";
import { receiver, scratch } from "../support/telling";

const guide = blocks("docs/guides/find-a-sick-cable.md");
const inGuide = (start) => guide.find(({ code }) => code.startsWith(start)).code;

function commandIn(folder) {
  const run = (line) => fleetlens(line.split(" "), { cwd: folder });
  const findings = async (line) => {
    const { stdout, stderr } = await run(`fabric ${line} --format json`);
    expect(stderr).toBe("");
    const cable = (ends) => ends.map(({ node, port }) => `${node}[${port}]`).join(" ");
    return JSON.parse(stdout).findings.map(({ kind, ends }) => `${kind} ${cable(ends)}`);
  };
  return { run, findings };
}

async function simulator(options = {}) {
  const ib = await startIbsim(simulatedFatTree({ spines: 3, ...options }));
  onTestFinished(ib.stop);
  return ib;
}

test.skipIf(!hasIbsim)(
  "a cable that is pulled on ibsim is told once, and once when it is back",
  async () => {
    const [at, chat, ib] = [scratch(), await receiver(), await simulator()];
    const { run, findings } = commandIn(at());
    const save = (name) =>
      ib.sh(
        `ibnetdiscover > ${name}.net; iblinkinfo > ${name}.links; dump_fts > ${name}.routes
      (date -Ins; ibqueryerrors --skip-sl) > ${name}.errors || [ $? = 1 ]
      perfquery $(sed -n 's/^Switch.*"leaf1".* lid \\([0-9]*\\) .*/\\1/p' ${name}.net) 5 > ${name}.perf`,
        at(),
      );
    const cron = (now, before) =>
      run(
        `fabric ${now}.net --before ${before}.net --counters ${before}.errors ${now}.errors --state state.json --name ib0 --quiet-hours 0 --fail-on new --webhook ${chat.url}`,
      );
    const told = () =>
      chat.bodies.splice(0).flatMap(({ text }) => text.match(/(opened|resolved) on \w+: \w+/g));

    await ib.type('PerformanceSet "leaf4"[1] PortCounters.SymbolErrorCounter=311');
    await save("t0");
    await save("t1");
    expect(
      await findings("t1.net --before t0.links --counters t0.errors t1.errors --routes t1.routes"),
    ).toEqual([]);
    expect(await cron("t1", "t0")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("no fault"),
    });
    expect(told()).toEqual([]);

    await ib.type(
      'Unlink "leaf2"[4]',
      'PerformanceSet "leaf1"[5] PortCounters.SymbolErrorCounter=5000',
      'PerformanceSet "leaf3"[2] PortCounters.LinkDownedCounter=7',
    );
    await ib.route();
    await save("t2");
    const [missing, flapping, errors] = [
      "missing leaf2[4] spine1[2]",
      "flapping leaf3[2] cn8[1]",
      "errors leaf1[5] spine2[1]",
    ];
    for (const listing of ["t2.net", "t2.links"]) {
      expect(
        await findings(
          `${listing} --before t1.net --counters t1.errors t2.errors --routes t2.routes`,
        ),
      ).toEqual([missing, flapping, errors]);
      expect(await findings(`${listing} --counters t1.perf t2.perf`)).toEqual([missing, errors]);
    }
    expect(await findings("t2.net --routes t1.routes")).toContainEqual(
      expect.stringMatching(/^no-route leaf2\[4\]/),
    );
    expect((await cron("t2", "t1")).status).toBe(1);
    expect(told()).toEqual(
      ["missing", "flapping", "errors"].map((kind) => `opened on ib0: ${kind}`),
    );
    expect(await cron("t2", "t1")).toEqual({ status: 0, stdout: "", stderr: "" });

    // The errors stop, and the earlier file now lacks the cable too.
    await save("t3");
    await cron("t3", "t2");
    expect(told()).toEqual(["flapping", "errors"].map((kind) => `resolved on ib0: ${kind}`));

    await ib.type('ReLink "leaf2"[4]');
    await ib.route();
    await save("t4");
    expect((await cron("t4", "t3")).stdout).toContain("leaf2[4] to spine1[2]: mended");
    expect(await cron("t4", "t3")).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(told()).toEqual(["resolved on ib0: missing"]);
  },
);

test.skipIf(!hasIbsim)("each form of a whole scan on ibsim gives the same findings", async () => {
  const [at, ib] = [scratch(), await simulator({ rates: { "leaf2[1]": "1xEDR" } })];
  await ib.type('Unlink "leaf3"[5]');
  await ib.route();
  const forms = [
    ...["", "--ports", "--grouping", "--full", "--show"].map((flag) => `ibnetdiscover ${flag}`),
    ...["", "--line", "--switches-only", "--additional"].map((flag) => `iblinkinfo ${flag}`),
  ];
  for (const form of forms) {
    await ib.sh(`(date; ${form}) > scan 2>&1`, at());
    expect(await commandIn(at()).findings("scan"), form).toEqual([
      "missing leaf3[5] spine2[3]",
      "degraded leaf2[1] cn4[1]",
    ]);
  }
});

test.skipIf(!hasIbsim)("the guide's commands and its cron script run on ibsim", async () => {
  const [at, ib] = [scratch(), await simulator({ rates: { "leaf2[1]": "1xEDR" } })];
  await ib.sh(
    inGuide("ibnetdiscover").replace("sleep 600", "sleep 1").replace(/^/, "set +e\n"),
    at(),
  );
  const { findings } = commandIn(at());
  expect(
    await findings(
      "today.ibnetdiscover --counters earlier.ibqueryerrors later.ibqueryerrors --routes today.dump_fts",
    ),
  ).toEqual(["degraded leaf2[1] cn4[1]"]);

  const cron = scratch();
  const program = (name, text) => writeFileSync(cron(name), text, { mode: 0o755 });
  program("check.sh", inGuide("#!/bin/sh"));
  program("fleetlens", `#!/bin/sh\nLD_PRELOAD= exec "${process.execPath}" "${cliScript}" "$@"`);
  // Its readings are timed to the second.
  const check = () => ib.sh(`sleep 1; PATH="${cron()}:$PATH" ${cron("check.sh")}`);
  expect(await check()).toContain("opened on ib0: degraded");
  expect(await check()).toBe("");
  await ib.type('Unlink "leaf4"[2]', 'PerformanceSet "leaf3"[4] PortCounters.PortRcvErrors=900');
  await ib.route();
  expect(await check()).toMatch(/missing, leaf4\[2\] to cn11 .*\n.*errors, leaf3\[4\] to spine1/);
  expect(await check()).toBe("");
});

test.skipIf(!hasAlertmanager)(
  "Alertmanager fires, silences and resolves a cable's fault",
  async () => {
    const [at, pager] = [scratch(), await receiver()];
    const server = await alertmanager(at(), pager.url);
    onTestFinished(server.stop);
    const { run } = commandIn(at());
    saved(at("well"), smallListing());
    saved(at("sick"), smallListing({ "leaf1[5]": { rate: "1xEDR" } }));
    const cron = (file, url = server.url) =>
      run(`fabric ${file} --state s --name ib0 --alertmanager ${url}`);
    const listed = async () => (await fetch(`${server.url}/api/v2/alerts`)).json();
    const paged = () => pager.bodies.map(({ status }) => status);

    expect(await cron("sick")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("was refused"),
    });
    await server.start();
    expect(await cron("sick")).toEqual({ status: 0, stdout: "", stderr: "" });
    await expect.poll(paged).toEqual(["firing"]);
    expect(await listed()).toMatchObject([
      {
        labels: {
          alertname: "FleetlensCableFault",
          fabric: "ib0",
          kind: "degraded",
          severity: "fault",
        },
        annotations: { summary: "ib0: degraded, leaf1[5] to spine1[1]", hosts: "cn[1-4]" },
      },
    ]);

    await run("ack leaf1 --state s --reason T7 --until 2100-01-01");
    await cron("sick");
    await cron("sick");
    expect(await listed()).toMatchObject([
      { status: { state: "suppressed", silencedBy: [expect.any(String)] } },
    ]);
    await run("ack leaf1 --state s --undo");
    await cron("sick");
    expect(await listed()).toMatchObject([{ status: { state: "active" } }]);

    // The end is owed for as long as it does not arrive.
    expect((await cron("well", `${server.url}/elsewhere`)).stderr).toContain("404");
    await cron("well");
    expect(await listed()).toEqual([]);
    await expect.poll(() => paged().at(-1)).toBe("resolved");

    await cron("sick");
    expect(await listed()).toHaveLength(1);
    await run("ack leaf1 --state s --accept");
    await cron("sick");
    expect(await listed()).toEqual([]);
  },
);

test.skipIf(!hasPrometheus)("errors that grow in a real Prometheus are found", async () => {
  const [at, site] = [scratch(), await startSite(["cn1", "cn2"])];
  onTestFinished(site.close);
  const cables = [1, 2, 3].map((n) => ({
    from: "leaf1",
    fromPort: n,
    to: `cn${n} mlx5_0`,
    toPort: 1,
    rate: "4xEDR",
  }));
  saved(at("today"), writeIbnetdiscover(cables));
  const { findings } = commandIn(at());
  const live = `today --prometheus ${site.url} --since ${new Date().toISOString()}`;
  site.hosts.cn2.setRate("port_rcv_errors", 100);
  await expect.poll(() => findings(live), { interval: 500 }).toEqual(["errors leaf1[2] cn2[1]"]);
});

test.skipIf(!hasPrometheus)(
  "node_exporter takes the text file, and promtool the guide's rules",
  async () => {
    const at = scratch();
    saved(
      at("sick"),
      smallListing({ "leaf1[2]": { rate: "1xEDR" } }).replaceAll("leaf1", "l\\{} é"),
    );
    const { stdout: input } = await commandIn(at()).run(
      "fabric sick --format prometheus --textfile f.prom",
    );
    expect(spawnSync("promtool", ["check", "metrics"], { input, encoding: "utf8" })).toMatchObject({
      status: 0,
      stderr: "",
    });
    const exporter = await textfileExporter(at());
    onTestFinished(exporter.stop);
    await exporter.start();
    const scraped = await (await fetch(`${exporter.url}/metrics`)).text();
    expect(scraped).toContain("node_textfile_scrape_error 0");
    expect(scraped).toContain('end="l\\\\{} é[2]"');

    const rules = inGuide("groups:");
    for (const [metric] of rules.matchAll(/fleetlens_\w+/g))
      expect(scraped).toContain(`\n${metric}{`);
    const { stdout } = spawnSync("promtool", ["check", "rules", saved(at("rules.yml"), rules)], {
      encoding: "utf8",
    });
    expect(stdout).toContain("SUCCESS: 3 rules");
  },
);
