import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import {
  findIncidents,
  FleetlensError,
  readHistory,
  suggestLogs,
  writeLogs,
} from "../../../kernel-lib/src";
import { contentsOf, scratchFolder, shiftedRows } from "../../support/report";

const change = {
  time: Date.UTC(2024, 0, 31, 5),
  clusters: ["tiny"],
  nodes: ["3"],
  type: "fan",
  description: "new",
};
const outlier = { clusters: ["tiny"], nodes: ["3"], jobid: "job7", description: "hot" };

it("writes what suggestLogs gives, as logs that readHistory takes", async () => {
  const rows = shiftedRows();
  const suggested = suggestLogs(findIncidents(await readHistory(rows)));
  expect(suggested.changes[0].nodes).toEqual(["3", "4"]);
  const folder = path.join(scratchFolder(), "logs");
  const files = await writeLogs(folder, suggested);
  expect(files).toEqual({
    changelog: path.join(folder, "suggested-changelog.csv"),
    outliers: path.join(folder, "suggested-outliers.csv"),
  });
  const { changes, outliers, warnings } = await readHistory(rows, files);
  expect({ changes, outliers, warnings }).toEqual({ ...suggested, warnings: [] });
});

it("writes times in the given zone, and labels synthetic logs", async () => {
  const folder = scratchFolder();
  const options = { timeZone: "Europe/Paris", synthetic: true };
  await writeLogs(folder, { changes: [change], outliers: [outlier] }, options);
  expect(contentsOf(folder)).toEqual({
    "synthetic-suggested-changelog.csv": expect.stringMatching(
      /\n2024-01-31.06:00\S*,tiny,3,fan,new\n$/,
    ),
    "synthetic-suggested-outliers.csv": "date,cluster,node,jobid,description\n,tiny,3,job7,hot\n",
  });
});

it.each(["UTF-8", "UTF-16LE", "iso-8859-15"])(
  "writes logs that read back in %s",
  async (encoding) => {
    const changes = [{ ...change, description: "5 € fan at 60 °C" }];
    const files = await writeLogs(scratchFolder(), { changes, outliers: [] }, { encoding });
    expect((await readHistory(shiftedRows(), { ...files, encoding })).changes).toEqual(changes);
  },
);

it.each(["n[1", "n]", "n[1-2]", "1-3", "a b", 'p,"q'])(
  "writes the node %s so that it reads back, whether or not it was measured",
  async (node) => {
    const nodes = ["3", node].sort();
    const logs = { changes: [{ ...change, nodes }], outliers: [{ ...outlier, nodes }] };
    const files = await writeLogs(scratchFolder(), logs);
    const rows = shiftedRows();
    for (const measured of [rows, [...rows, { ...rows[7], node }]]) {
      expect(await readHistory(measured, files)).toMatchObject(logs);
    }
  },
);

it.each([
  [{ changes: [change], outliers: [{ ...outlier, jobid: "=7" }] }, {}, "would not be read back"],
  [{ changes: [{ ...change, time: NaN }], outliers: [] }, {}, "no valid date"],
  [{ changes: [outlier], outliers: [] }, {}, "belongs in the changelog"],
  [{ incidents: [] }, {}, "what suggestLogs gives"],
  [undefined, {}, "what suggestLogs gives"],
  [{ changes: [], outliers: [] }, { timezone: "UTC" }, "timeZone"],
])("refuses %j with %j, and writes nothing", async (logs, options, message) => {
  const folder = scratchFolder();
  const error = await writeLogs(folder, logs, options).catch((error) => error);
  expect(error).toBeInstanceOf(FleetlensError);
  expect(error.message).toContain(message);
  expect(readdirSync(folder)).toEqual([]);
});

it("replaces nothing", async () => {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "suggested-outliers.csv"), "mine");
  await expect(writeLogs(folder, { changes: [change], outliers: [] })).rejects.toThrow(
    /already exists.*Give a new folder/,
  );
  expect(contentsOf(folder)).toEqual({ "suggested-outliers.csv": "mine" });
});
