import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { historyFromRows, readHistory, triage } from "../../kernel-lib/src";
import { toOutput } from "../../kernel-lib/src/notebook/show";
import { parsePayload } from "../../kernel-lib/src/views/registry";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { boardOf, savedDecisions } from "../../kernel-lib/src/views/triage/board";
import { acceptance, dated, typedChange } from "../../kernel-lib/src/views/triage/decisions";
import { Desk } from "../../lab-extension/src/widgets/triage/desk";
import { gaussianHistory } from "../support/gaussian-history";
import { loopbackKernel } from "../support/loopback-kernel";
import { CHANGELOG, incidentRows } from "../support/triage";

const root = mkdtempSync(path.join(tmpdir(), "fleetlens-triage-"));
afterAll(() => rmSync(root, { recursive: true }));
const history = historyFromRows(incidentRows(), { synthetic: true });
const read = (file: string) => readFileSync(file, "utf8");

async function start({ connected = true } = {}) {
  const folder = mkdtempSync(path.join(root, "logs-"));
  const files = {
    changelog: path.join(folder, "changes.csv"),
    outliers: path.join(folder, "outliers.csv"),
  };
  writeFileSync(files.changelog, CHANGELOG);
  const kernel = loopbackKernel();
  await triage(history, files);
  const saved = () => kernel.outputs[0].data[MIME_TYPE];
  const view = async () => {
    const desk = new Desk(savedDecisions(saved()), () => undefined);
    if (connected) await desk.connect(kernel.connect(saved().endpoint.id));
    return desk;
  };
  const desk = await view();
  const board = () => boardOf(saved(), desk.decisions);
  const [shift, transient] = ["shift", "transient"].map((kind) =>
    board().open.find((one) => one.kind === kind),
  );
  const dismissed = path.join(folder, "dismissed-incidents.csv");
  return { ...kernel, folder, dismissed, files, saved, view, desk, board, shift, transient };
}

test("opening writes nothing; each kind goes to its log, and is undone in turn", async () => {
  const { files, desk, board, shift, transient } = await start();
  expect([read(files.changelog), existsSync(files.outliers)]).toEqual([CHANGELOG, false]);
  await desk.act(acceptance(shift, "fans, failed"));
  await desk.act(dated(history, acceptance(transient, "door open")));
  expect(read(files.changelog)).toBe(`${CHANGELOG}2024-01-31,tiny,3/4,detected,"fans, failed"\n`);
  expect(read(files.outliers)).toMatch(/\n2024-02-15.*,tiny,7,job45,door open/);
  expect(board().explained.map((one) => one.explainedBy)).toEqual(["fans, failed", "door open"]);
  await desk.act({ type: "undo" });
  await desk.act({ type: "undo" });
  expect([read(files.changelog), existsSync(files.outliers)]).toEqual([CHANGELOG, false]);
  expect([board().explained, desk.canUndo]).toEqual([[], false]);
});

test("an edit made meanwhile is reported, and survives an append and an undo", async () => {
  const { files, desk, shift } = await start();
  const edit = "2024-01-05,tiny,1,site,new disk\n";
  appendFileSync(files.changelog, edit);
  await desk.act(acceptance(shift, "fans"));
  expect(desk.note).toContain("edited meanwhile");
  expect(read(files.changelog)).toContain(CHANGELOG + edit);
  const later = "2024-02-20,tiny,2,site,new cable\n";
  appendFileSync(files.changelog, later);
  await desk.act({ type: "undo" });
  expect(read(files.changelog)).toBe(CHANGELOG + edit + later);
  expect(desk.decisions.changes).toHaveLength(3);
});

test("an Undo whose row was edited is refused, and the earlier ones still work", async () => {
  const { files, dismissed, desk, shift, transient } = await start();
  await desk.act({ type: "dismiss", id: transient.id });
  await desk.act(typedChange(history.series, { date: "2024-01-10", nodes: "1", description: "" }));
  await desk.act(acceptance(shift, "fans"));
  writeFileSync(files.changelog, read(files.changelog).replace("fans", "two fans"));
  await desk.act({ type: "undo" });
  expect(desk.problem).toMatch(/nothing was undone. The next Undo takes back the decision before/);
  await desk.act({ type: "undo" });
  await desk.act({ type: "undo" });
  expect(read(files.changelog)).toBe(`${CHANGELOG}2024-01-31,tiny,3/4,detected,two fans\n`);
  expect([existsSync(dismissed), desk.canUndo, desk.problem]).toEqual([false, false, ""]);
});

test("a log that cannot be written loses nothing, and takes the decision once it can", async () => {
  const { folder, files, dismissed, desk, board, shift, transient } = await start();
  // Root may write anywhere, but nobody can put a lock beside a name of the greatest length.
  const longest = path.join(folder, "x".repeat(255));
  const block = () => {
    renameSync(files.changelog, longest);
    symlinkSync(longest, files.changelog);
  };
  const unblock = () => renameSync(longest, files.changelog);

  block();
  await desk.act(acceptance(shift, "fans"));
  expect(desk.problem).toMatch(/changes.csv: The log cannot be used .* Check that you can write/);
  expect([read(files.changelog), board().explained, desk.canUndo]).toEqual([CHANGELOG, [], false]);
  unblock();
  await desk.act({ type: "dismiss", id: transient.id });
  await desk.act(acceptance(shift, "fans"));

  block();
  await desk.act({ type: "undo" });
  expect([desk.problem, board().explained.length]).toEqual([expect.stringMatching(/cannot/), 1]);
  await desk.act({ type: "undo" });
  expect(existsSync(dismissed)).toBe(false);
  unblock();
  await desk.act({ type: "undo" });
  expect([read(files.changelog), desk.canUndo]).toEqual([CHANGELOG, false]);
});

test("a dismissal reaches other views, the saved output and a file, and outlasts its cell", async () => {
  const { files, dismissed, desk, view, saved, outputs, runCell, shift } = await start();
  const other = await view();
  await desk.act({ type: "dismiss", id: shift.id, description: "known, harmless" });
  await expect.poll(() => other.decisions.dismissed).toEqual([shift.id]);
  await expect.poll(() => boardOf(saved()).dismissed).toEqual([shift]);
  await other.act({ type: "dismiss", id: shift.id });
  const header = "date,cluster,node,type,description\n";
  const text = `${header}2024-01-31,tiny,3/4,shift,"known, harmless"\n`;
  expect([read(dismissed), read(files.changelog)]).toEqual([text, CHANGELOG]);

  await desk.act({ type: "reopen", id: shift.id });
  expect([read(dismissed), desk.decisions.dismissed]).toEqual([header, []]);
  await desk.act({ type: "undo" });
  expect(read(dismissed)).toBe(text);

  runCell();
  await triage(history, files);
  expect(boardOf(outputs[1].data[MIME_TYPE]).dismissed).toEqual([shift]);
});

test("a dismissal that a spreadsheet gave a line break can be reopened", async () => {
  const { dismissed, desk, board, shift, transient } = await start();
  const [header, other] = ["date,cluster,node,type,description", "2024-02-15,tiny,7,transient,x"];
  writeFileSync(
    dismissed,
    `${header}\r\n2024-01-31,tiny,3/4,shift,"a ""fan""\n\nfailed"\r\n${other}\r\n`,
  );
  await desk.act({ type: "reopen", id: shift.id });
  expect([desk.problem, read(dismissed)]).toEqual(["", `${header}\r\n${other}\r\n`]);
  expect(board().dismissed).toEqual([transient]);
});

test("a dismissal whose nodes became a date is warned of, unlike those of other clusters and years", async () => {
  const { dismissed, view } = await start();
  const rows = ["2024-02-15,tiny,7", "2024-01-31,other,3/4", "2020-01-31,tiny,3/4"];
  writeFileSync(dismissed, `date,cluster,node\n${rows.join("\n")}\n`);
  expect((await view()).warnings).toEqual([]);
  appendFileSync(dismissed, "2024-01-31,tiny,4-Mar\n");
  expect((await view()).warnings).toEqual([
    expect.stringContaining("fits 1 row of dismissed-incidents.csv, dated 2024-01-31."),
  ]);
});

test("a stored file of dismissals still reads", async () => {
  const { files, outputs } = await start();
  const dismissed = path.join(__dirname, "fixtures/dismissed-incidents-v1.csv");
  await triage(history, { ...files, dismissed });
  const board = boardOf(outputs[1].data[MIME_TYPE]);
  expect([board.open, board.dismissed.map(({ nodes }) => nodes)]).toEqual([
    [],
    [["3", "4"], ["7"]],
  ]);
});

test("dismissals in a folder of measurements are neither measurements nor changes", async () => {
  const { folder, dismissed, files, desk, shift } = await start();
  await desk.act({ type: "dismiss", id: shift.id });
  const stats = path.join(folder, "stats.json");
  writeFileSync(stats, JSON.stringify(incidentRows()));
  for (const source of [folder, [files.changelog, dismissed, stats]]) {
    const { length, changes, warnings } = await readHistory(source, { changelog: folder });
    expect([length, changes.length, warnings]).toEqual([history.length, 1, []]);
  }
});

test("once the line has closed, a decision is refused and nothing looks done", async () => {
  const { files, desk, board, runCell, shift } = await start();
  runCell();
  await expect.poll(() => desk.hasKernel).toBe(false);
  for (const decision of [acceptance(shift, "fans"), { type: "dismiss", id: shift.id }]) {
    await desk.act(decision);
    expect(desk.problem).toMatch(/^Nothing was written.*Run the cell/);
  }
  expect([board().open.length, read(files.changelog)]).toEqual([2, CHANGELOG]);
});

test("a double press writes once, and an entry for an unknown node not at all", async () => {
  const { files, desk, shift } = await start();
  await desk.act(acceptance({ ...shift, nodes: ["99"] }, ""));
  expect(desk.problem).toContain('"99"');
  await Promise.all([desk.act(acceptance(shift, "once")), desk.act(acceptance(shift, "once"))]);
  await desk.act(acceptance(shift, "once"));
  expect(desk.note).toBe("It is in changes.csv already.");
  expect(read(files.changelog)).toBe(`${CHANGELOG}2024-01-31,tiny,3/4,detected,once\n`);
});

test("with no kernel, rows apply in the page and are offered as CSV", async () => {
  const { files, desk, board, shift } = await start({ connected: false });
  await desk.act(acceptance(shift, "fans"));
  expect(board().explained).toHaveLength(1);
  expect(desk.unsavedCsv("changelog")).toContain("2024-01-31,tiny,3/4,detected,fans");
  expect(read(files.changelog)).toBe(CHANGELOG);
  await desk.act({ type: "undo" });
  expect(desk.unsavedCsv("changelog")).toBeUndefined();
});

test("a typed change takes ranges, and refuses what it cannot place", () => {
  const typed = (nodes: string, date = "2024-01-31T00:00") =>
    typedChange(history.series, { date, nodes, description: "" }).entries[0];
  expect(typed("2-4, 7")).toMatchObject({
    time: Date.UTC(2024, 0, 31),
    nodes: ["2", "3", "4", "7"],
  });
  expect(typed("all").nodes).toBe("all");
  expect(() => typed("9")).toThrow('"9"');
  expect(() => typed("")).toThrow("Name the nodes");
  expect(() => typed("1", "")).toThrow("date");
});

test("bad options and too large a history are explained", async () => {
  const { files } = await start();
  await expect(triage(history, { changelog: files.changelog })).rejects.toThrow("outliers");
  await expect(triage(history, { ...files, outliers: files.changelog })).rejects.toThrow("its own");
  await expect(triage(history, { ...files, dismissed: files.outliers })).rejects.toThrow("its own");
  await expect(triage(gaussianHistory(1001, 1000), files)).rejects.toThrow("too many to triage");
});

test("a saved output still opens, with its picture and text", async () => {
  const saved = JSON.parse(read(path.join(__dirname, "../views/fixtures/triage-v1.json")));
  const { data } = await toOutput(parsePayload(saved));
  expect(data["text/plain"]).toMatch(
    /^2 open incidents.*\ntiny, 31 Jan 2024, nodes 3, 4: temperature up/,
  );
  expect(data["image/png"]).toMatch(/^iVBOR/);
  expect(() => boardOf({ ...saved, decisions: saved.settings })).toThrow("damaged");
});
