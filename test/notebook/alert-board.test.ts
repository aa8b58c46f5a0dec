import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { alertBoard, alerts, historyFromRows, readAcknowledgements } from "../../kernel-lib/src";
import { savedBoard } from "../../kernel-lib/src/views/alerts/open-board";
import { pack } from "../../kernel-lib/src/views/shared/pack";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { BoardDesk } from "../../lab-extension/src/widgets/alerts/desk";
import { speedRows } from "../support/alert-board";
import { loopbackKernel } from "../support/loopback-kernel";
import { scratchFolder } from "../support/report";

const history = historyFromRows(speedRows(), { synthetic: true });
const until = "2999-01-01";

async function start(options = {}, shown = history) {
  const kernel = loopbackKernel();
  onTestFinished(kernel.runCell);
  const [state, changelog] = ["state.json", "changes.csv"].map((name) =>
    path.join(scratchFolder(), name),
  );
  await alertBoard(shown, { state, changelog, ...options });
  const saved = () => kernel.outputs[0].data;
  async function view(changes = {}) {
    const payload = { ...saved()[MIME_TYPE], ...changes };
    const desk = new BoardDesk(payload, () => {});
    await desk.connect(kernel.connect(payload.endpoint.id));
    return desk;
  }
  const desk = await view();
  return { ...kernel, state, changelog, saved, view, desk, alert: desk.board.alerts.at(0)?.id };
}

test("showing a board writes no file, and its output names no folder", async () => {
  const { state, changelog, saved } = await start();
  expect([state, changelog].filter(existsSync)).toEqual([]);
  expect(saved()["text/plain"]).toMatch(
    /^Synthetic data\n1 open fault on 1 node\..*cn3 +gflops down/s,
  );
  expect(JSON.stringify(saved())).not.toContain(path.dirname(state));
});

test("an acknowledgement reaches the state, the other views and the saved output", async () => {
  const { desk, view, alert, state, saved } = await start();
  const other = await view();
  expect(await desk.act({ type: "acknowledge", alert, reason: "ticket 7", until })).toBe(true);
  const { acknowledged } = await readAcknowledgements(state, alerts(history));
  expect(acknowledged.get(alert)).toEqual({ reason: "ticket 7", until: new Date(until) });
  await expect.poll(() => other.board.headline).toBe("1 open fault on 1 node, 1 acknowledged.");
  await expect.poll(() => savedBoard(saved()[MIME_TYPE]).tone).toBe("unsure");

  await other.act({ type: "unacknowledge", alert });
  await expect.poll(() => desk.board.alerts[0].acknowledged).toBeNull();
});

test("accepting resolves the alert with one row, even from two views at once", async () => {
  const { desk, view, alert, changelog } = await start();
  const other = await view();
  const action = { type: "accept", alert, reason: "capped" };
  expect(await Promise.all([desk, desk, other].map((one) => one.act(action)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(other.problem).toContain("no longer open");
  expect(readFileSync(changelog, "utf8")).toMatch(
    /^date,.*\n2024-02-29,tiny,cn3,accepted gflops,"?capped.*\n$/,
  );
  expect(desk.board.headline).toBe("No open fault on the 12 nodes judged.");
  expect(desk.board.alerts[0]).toMatchObject({ id: alert, isAccepted: true });
  expect((await start({ changelog })).desk.board).toEqual(desk.board);
});

test("the history's own changelog still counts beside the file", async () => {
  const changelog = [{ date: "2024-02-29", cluster: "tiny", node: "cn3", description: "capped" }];
  const { desk } = await start({}, historyFromRows(speedRows(), { changelog }));
  expect(desk.board.tone).not.toBe("bad");
});

test("what cannot be written is said, and changes nothing", async () => {
  const { desk, alert, state, runCell } = await start({ changelog: undefined });
  const acknowledge = (until) => desk.act({ type: "acknowledge", alert, reason: "why", until });
  await desk.act({ type: "accept", alert, reason: "" });
  expect(desk.problem).toContain("the option changelog");
  await acknowledge("2001-01-01");
  expect(desk.problem).toContain("has passed");

  writeFileSync(state, "{ damaged");
  expect(await acknowledge(until)).toBe(false);
  expect(desk.problem).toContain("state.json");
  expect(readFileSync(state, "utf8")).toBe("{ damaged");

  runCell();
  await expect.poll(() => desk.hasKernel).toBe(false);
  expect(await acknowledge(until)).toBe(false);
  expect(desk.board.alerts[0].acknowledged).toBeNull();
});

test("the kernel gives a plot that the output does not hold", async () => {
  const { desk, view, alert } = await start();
  const subject = { alert, ...desk.board.alerts[0].groups[0], node: null };
  const bare = await view({ plots: pack([]) });
  expect((await bare.plot(subject)).lines).toEqual((await desk.plot(subject)).lines);
  await expect(bare.plot({ ...subject, node: "cn1" })).rejects.toThrow("no longer has this series");
});

test.each([
  [{ stat: "state.json" }, /no option "stat".*"state"/],
  [{ state: "https://example.org/state.json" }, /cannot write to a URL/],
  [{ state: "same", changelog: "same" }, /a file of its own/],
  [{ leastChange: { gflop: "5%" } }, /no metric "gflop"/],
])("bad options are refused (%#)", async (options, message) => {
  await expect(start(options)).rejects.toThrow(message);
});
