import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { historyFromRows, triage } from "../../kernel-lib/src";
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
  return { ...kernel, files, saved, view, desk, board, shift, transient };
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
  appendFileSync(files.changelog, "2024-02-20,tiny,2,site,new cable\n");
  const before = read(files.changelog);
  await desk.act({ type: "undo" });
  expect(desk.problem).toContain("nothing was undone");
  expect(read(files.changelog)).toBe(before);
  expect(desk.decisions.changes).toHaveLength(4);
});

test("a dismissal reaches other views and the saved output, but no file", async () => {
  const { files, desk, view, saved, shift } = await start();
  const other = await view();
  await desk.act({ type: "dismiss", id: shift.id });
  await expect.poll(() => other.decisions.dismissed).toEqual([shift.id]);
  await expect.poll(() => boardOf(saved()).dismissed).toEqual([shift]);
  expect(read(files.changelog)).toBe(CHANGELOG);
});

test("a double press writes once, and an entry for an unknown node not at all", async () => {
  const { files, desk, shift } = await start();
  await desk.act(acceptance({ ...shift, nodes: ["99"] }, ""));
  expect(desk.problem).toContain('"99"');
  await Promise.all([desk.act(acceptance(shift, "once")), desk.act(acceptance(shift, "once"))]);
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
