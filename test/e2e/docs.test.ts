// Runs the examples of the manual. docs/contributing/testing.md says how a page marks them.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { topologyFromBytes } from "../../kernel-lib/src/network/topology/parse";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { cliScript, fleetlens } from "../support/cli";
import { blocks, pages, readPage, snippets, type Block } from "../support/docs";
import { writeParquet } from "../support/duckdb";
import { generatedFabric } from "../support/generated-fabric";
import { dumpFts } from "../support/generated-routes";
import { writeNotebook } from "../support/jupyter";
import { startKernel, type TestKernel } from "../support/kernel";
import { startMockMonitoring } from "../support/mock-monitoring";
import { hasShared, projectRoot, shared } from "../support/shared";

/** The only commands and blocks that do not run, by how they start. */
const CANNOT_RUN = {
  "npm start": "It serves JupyterLab until it is stopped.",
  "npm test": "It would run this test.",
  "npm run test:unit": "It would run the other tests again.",
  "ssh ": "It needs a login node.",
  "fleetlens measure --slurm": "It needs a Slurm cluster, on which slurm.test.ts runs it.",
  "fleetlens peers results": "It follows that.",
  "fleetlens alerts results": "It follows that too.",
  "mpirun ": "It needs Open MPI and the reader's application.",
  "while sleep 10; do date +%s.%N; perfquery": "It needs an InfiniBand fabric.",
  "ibnetdiscover > fabric": "It needs an InfiniBand fabric. The page is given a generated one.",
  "dump_fts | ": "So does this, and the page is given that fabric's tables.",
  "ibnetdiscover > today": "It needs an InfiniBand fabric, on which sick-cable.test.ts runs it.",
  "fleetlens fabric today.ibnetdiscover --before planned": "It follows that.",
  "#!/bin/sh\nset -eu\ncd": "It needs an InfiniBand fabric too.",
  "fleetlens job 4711 --history": "It needs a Slurm cluster, on which slurm-job.test.ts runs it.",
  "sbatch --exclude=": "It needs one too.",
  "test -s drain.txt && scontrol": "It needs a Slurm cluster.",
  "groups:\n": "They are rules for Prometheus, which other tests give to promtool.",
  "PATH=/usr/local/bin": "It is a crontab.",
  "fleet:\n  rules:": "It is a job for GitLab.",
};
const isExcused = (code: string) => Object.keys(CANNOT_RUN).some((one) => code.startsWith(one));

/** These pages change the source, and the others use the product. */
const COMMAND_GUIDE = "docs/contributing/adding-a-command.md";
const VIEW_GUIDE = "docs/contributing/adding-a-view.md";
const SOURCE_GUIDES = [COMMAND_GUIDE, VIEW_GUIDE, "docs/contributing/adding-a-tool.md"];
/** slurm.test.ts runs this one, on its cluster. */
const CLUSTER_GUIDE = "docs/guides/measure-a-cluster.md";
const userPages = pages.filter((page) => ![...SOURCE_GUIDES, CLUSTER_GUIDE].includes(page));

/** A line that ends in `\` or `|` goes on. */
const commandsIn = (code: string) => code.trim().split(/(?<![\\|])\n/);

function save(file: string, text: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

test("nothing is excused that the manual no longer has", () => {
  const all = pages
    .flatMap(blocks)
    .flatMap(({ language, code }) => (language === "sh" ? commandsIn(code) : code));
  const unused = Object.keys(CANNOT_RUN).filter((one) => !all.some((code) => code.startsWith(one)));
  expect(unused).toEqual([]);
});

describe("the examples", () => {
  let kernel: TestKernel;
  let monitoring: Awaited<ReturnType<typeof startMockMonitoring>>;
  const inKernelFolder = (...names: string[]) => path.join(kernel.folder, ...names);

  beforeAll(async () => {
    [kernel, monitoring] = await Promise.all([startKernel(), startMockMonitoring()]);
    expect((await fleetlens(["demo", "--out", inKernelFolder("demo")])).status).toBe(0);
  });

  afterAll(async () => {
    await kernel?.stop();
    await monitoring?.close();
  });

  /** A new folder, with what the page says that the reader already has. */
  async function folderFor(page: string) {
    const folder = inKernelFolder(path.basename(page, ".md"));
    mkdirSync(folder);
    const text = readPage(page);
    if (/files of\s`fleetlens demo`/.test(text)) {
      cpSync(inKernelFolder("demo"), folder, { recursive: true });
    }
    if (text.includes("`nightly.ipynb` has these two cells")) {
      const file = writeNotebook(path.join(folder, "nightly.ipynb"), snippets(page, "ts"));
      const notebook = JSON.parse(readFileSync(file, "utf8"));
      notebook.cells[0].metadata.tags = ["parameters"];
      save(file, JSON.stringify(notebook));
    }
    if (text.includes('readHistory("archive/"')) {
      mkdirSync(path.join(folder, "archive"));
      const rows = `FROM '${inKernelFolder("demo/synthetic-measurements.csv")}'`;
      const twoClusters = `${rows} WHERE cluster IN ('synthetic-elm', 'synthetic-maple')`;
      await writeParquet(twoClusters, path.join(folder, "archive/all.parquet"));
    }
    if (text.includes("fabric.dump_fts.gz")) {
      const { before } = generatedFabric({ hosts: 80 });
      const topology = topologyFromBytes({ name: "fabric", bytes: Buffer.from(before) });
      save(path.join(folder, "fabric.ibnetdiscover"), before);
      writeFileSync(
        path.join(folder, "fabric.dump_fts.gz"),
        gzipSync([...dumpFts(topology)].join("")),
      );
    }
    return folder;
  }

  const MONITORING = /localhost:9090|192\.0\.2\.\d+:9100/g;
  const isPublicData = (code: string) => code.includes("Ezibenroc");
  const isParameters = (code: string) => code.includes("const changelog:");

  /** In a new kernel, since names left by other examples would hide one that the paste drops. */
  async function pasteIntoAnomalies(code: string, folder: string) {
    const [first, ...later] = JSON.parse(readPage("notebooks/anomalies.ipynb"))
      .cells.filter(({ cell_type }) => cell_type === "code")
      .map(({ source }) => source.join(""));
    const untilFigure = later.slice(0, later.findIndex((cell) => cell.includes("await show(")) + 1);
    const own = await startKernel();
    onTestFinished(own.stop);
    await own.evaluate(`process.chdir(${JSON.stringify(folder)})`);
    const [over, below] = [[code], [first, code]];
    for (const start of [over, below]) {
      for (const cell of [...start, ...untilFigure]) await own.evaluate(cell);
      expect(code).toContain(`cluster: string = "${await own.evaluate("cluster")}"`);
      expect(await own.evaluate("history.clusters.includes(cluster)")).toBe("true");
    }
  }

  /** Points an example at our own server, which it must then ask. */
  async function onLoopback<T>(code: string, run: (code: string) => Promise<T>) {
    const local = code.replace(MONITORING, monitoring.address);
    const before = monitoring.requests();
    const outcome = await run(local);
    if (local !== code) expect(monitoring.requests(), code).toBeGreaterThan(before);
    return outcome;
  }

  /** Cells share one id, so each ends the streams of the one before, as a cell run again does. */
  async function runCell(code: string) {
    if (isParameters(code)) return pasteIntoAnomalies(code, await kernel.evaluate("process.cwd()"));
    const { reply, contents } = await kernel.run(code, { cellId: "example" });
    expect(reply.status, `${code}\n${reply.traceback?.join("\n")}`).toBe("ok");
    const complaints = contents("stream").filter(({ name }) => name === "stderr");
    expect(complaints, code).toEqual([]);
    const views = contents("display_data").filter(({ data }) => MIME_TYPE in data);
    const calls = code.match(/await (show|watch|triage|alertBoard|whatIf)\(/g) ?? [];
    expect(views, code).toHaveLength(calls.length);
  }

  /** Gives what a command prints, and fails unless it succeeds. */
  async function runCommand(command: string, cwd: string) {
    const words = command.replace(/^npx /, "").replaceAll("\\\n", "").split(/ +/);
    const isPlain = words[0] === "fleetlens" && words.every((word) => /^[\w./,=-]+$/.test(word));
    // Those that work on the reader's Jupyter are given one of their own.
    if (!isPlain || /install|doctor/.test(words[1])) return runInShell(command, cwd);
    const { status, stdout, stderr } = await fleetlens(words.slice(1), { cwd });
    expect(status, `${command}\n${stderr}`).toBe(0);
    return stdout;
  }

  async function runInShell(command: string, cwd: string) {
    const script = `fleetlens() { "$NODE" "$CLI" "$@"; }; npx() { "$@"; }; ${command}`;
    const env = {
      ...process.env,
      NODE: process.execPath,
      CLI: cliScript,
      JUPYTER_DATA_DIR: path.join(cwd, "jupyter"),
      CONDA_PREFIX: mkdtempSync(inKernelFolder("environment-")),
    };
    return (await promisify(execFile)("bash", ["-uc", script], { cwd, env })).stdout;
  }

  test.each(userPages.filter((page) => blocks(page).length > 0))("of %s run", async (page) => {
    const folder = await folderFor(page);
    await kernel.evaluate(`process.chdir(${JSON.stringify(folder)})`);
    let printed: string | undefined;
    let unread: string[] = [];
    const hasRun = (code: string) => {
      const words = code.split(/[\s"]/);
      unread = unread.filter(
        (file) => ![file, path.dirname(file)].some((it) => words.includes(it)),
      );
    };

    for (const { language, code, file, isOutput } of blocks(page)) {
      if (file) {
        save(path.join(folder, file), code);
        unread.push(file);
      } else if (isOutput) {
        expect(printed).toBe(code);
      } else if (language === "ts") {
        if (isPublicData(code)) continue; // The next test runs it.
        await onLoopback(code, runCell);
        hasRun(code);
      } else if (language === "sh") {
        for (const command of commandsIn(code).filter((one) => !isExcused(one))) {
          expect(command, "is neither ours nor excused").toMatch(/^((npx )?fleetlens|mkdir) /);
          printed = await onLoopback(command, (local) => runCommand(local, folder));
          hasRun(command);
        }
      } else {
        expect(isExcused(code), `This block did not run:\n${code}`).toBe(true);
      }
    }
    expect(unread, "files that no example reads").toEqual([]);
  });

  test.skipIf(!hasShared)("on Grid'5000 run on a local copy of its files", async () => {
    const local = `const folder = ${JSON.stringify(shared("data/grid5000"))};`;
    const codes = pages.flatMap((page) => snippets(page, "ts")).filter(isPublicData);
    expect(codes.length).toBeGreaterThan(0);
    for (const code of codes) {
      expect(code).toMatch(/const folder = /);
      await runCell(code.replace(/const folder = .*/, local));
    }
  });

  test("of the README and the API page each show something, and include commands", () => {
    const codes = ["README.md", "docs/reference/api.md"].flatMap((page) => snippets(page, "ts"));
    expect(codes.length).toBeGreaterThan(1);
    for (const code of codes) expect(code).toContain("await show(");
    const commands = snippets("README.md", "sh").flatMap(commandsIn);
    expect(commands.filter((one) => !isExcused(one)).length).toBeGreaterThan(1);
  });

  test("set only parameters that the anomaly notebook has", () => {
    const notebook = readPage("notebooks/anomalies.ipynb");
    const declarations = snippets("docs/tutorial.md", "ts")
      .filter(isParameters)
      .flatMap((code) => code.match(/const \w+: \w+ =/g)!);
    expect(declarations.length).toBeGreaterThan(0);
    expect(declarations.filter((one) => !notebook.includes(one))).toEqual([]);
  });
});

describe("a copy of the source that follows the guides", () => {
  // Inside the project, so that it finds the project's packages.
  let copy: string;
  const edits = SOURCE_GUIDES.flatMap(blocks);
  const built = (file: string) => path.join(copy, "kernel-lib/dist", file);
  const load = (file: string) => createRequire(__filename)(built(file));

  /** A diff's parts are separated by `@@`. One with no context is added at the top of its file. */
  function edited({ language, code, file }: Block) {
    if (language !== "diff") return code;
    return code.split("@@\n").reduce(
      (text, part) => {
        const [before, after] = [/^\+.*\n|^./gm, /^-.*\n|^./gm].map((it) => part.replace(it, ""));
        expect(text).toContain(before);
        return text.replace(before, () => after);
      },
      readFileSync(path.join(copy, file!), "utf8"),
    );
  }

  beforeAll(() => {
    mkdirSync(path.join(projectRoot, ".cache"), { recursive: true });
    copy = mkdtempSync(path.join(projectRoot, ".cache/guides-"));
    for (const part of [
      "kernel-lib/src",
      "lab-extension/src",
      "package.json",
      "tsconfig.base.json",
    ]) {
      cpSync(path.join(projectRoot, part), path.join(copy, part), { recursive: true });
    }
    for (const edit of edits) {
      expect(edit.file, `This block names no file:\n${edit.code}`).toBeDefined();
      save(path.join(copy, edit.file!), edited(edit));
    }
    const entryPoints = [path.join(copy, "kernel-lib/src/**/*.ts")];
    buildSync({ entryPoints, outdir: built(""), platform: "node", format: "cjs" });
  });

  afterAll(() => rmSync(copy, { recursive: true }));

  test("type-checks", () => {
    const tree = path.join(projectRoot, "lab-extension");
    const { config } = ts.readConfigFile(path.join(tree, "tsconfig.json"), ts.sys.readFile);
    // One program for both trees, as most of the time goes into reading what they import.
    const options = {
      ...ts.parseJsonConfigFileContent(config, ts.sys, tree).options,
      types: ["node"],
    };
    const files = edits.map(({ file }) => path.join(copy, file!));
    const program = ts.createProgram(files, options);
    const faults = files.flatMap((file) => [
      ...program.getSyntacticDiagnostics(program.getSourceFile(file)),
      ...program.getSemanticDiagnostics(program.getSourceFile(file)),
    ]);
    expect(ts.formatDiagnostics(faults, ts.createCompilerHost(options))).toBe("");
  });

  test("draws the new view, and finds its widget", async () => {
    const { payload } = load("index.js").gauge("Abnormal", 0.25);
    const { findKind, parsePayload } = load("browser/index.js");
    expect(parsePayload({ ...payload, spec: {} })).toEqual(payload);
    const widget = `lab-extension/src/widgets/${findKind(payload).folder}/mount.ts`;
    expect(edits.map(({ file }) => file)).toContain(widget);
    const { data } = await load("notebook/show.js").toOutput(payload);
    expect(data["text/plain"]).toBe("Abnormal: 25%");
    expect(Buffer.from(data["image/png"], "base64").toString("latin1", 1, 4)).toBe("PNG");
  });

  test("ingests the new tool", async () => {
    const file = path.join(copy, "iperf.log");
    const result = "[  5]   0.00-10.00  sec  10.9 GBytes  9.41 Gbits/sec    receiver";
    save(file, `Connecting to host cn02, port 5201\n${result}\n\niperf Done.\n`);
    const { rows } = await load("index.js").ingest(file, { node: "cn01" });
    expect(rows).toMatchObject([{ metric: "iperf_bandwidth", value: 9.41 }]);
  });

  test("runs the new command", async () => {
    const file = path.join(copy, "measurements.csv");
    save(file, "node,time,power,heat\n1,2024-03-01,120,60\n");
    const outcome = await fleetlens(["metrics", file], { script: built("cli/main.js") });
    expect(outcome).toEqual({ status: 0, stdout: "power\nheat\n", stderr: "" });
  });
});
