import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { readTraffic } from "../../../kernel-lib/src/io/network/read-traffic";
import { fileOf, xlsx } from "../../support/table-files";
import { rowsOf } from "../../support/traffic";

const root = mkdtempSync(path.join(tmpdir(), "fleetlens-traffic-"));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string>) {
  const folder = mkdtempSync(path.join(root, "run-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return folder;
}
const read = (text: string, options = {}) =>
  readTraffic(path.join(folderOf({ m: text }), "m"), options);

test.each([
  "source,target,bytes\n0,1,4\n2,0,7\n0,1,1\n",
  "Run;2024\r\nBytes sent;Dst Rank;Src Rank;count\r\n5;1;0;9\r\n7,0;0;2;9\r\n",
  "# from\tto\tvolume\n0\t1\t5\n2\t0\t7\n",
  "0 5 0\n0 0 0\n7e0 0 0\n",
  ",0,1,2\n0,,5,\n1,0,0,0\n2,7,0,0\n",
  "0,1,2\n0,5,0\n0,0,0\n7,0,0\n",
  "0,5,0,\n0,0,0,\n7,0,0,\n",
  "0,1,2,\n0,5,0,\n0,0,0,\n7,0,0,\n",
  ",0,1,2,\n0,0,5,0,\n1,0,0,0,\n2,7,0,0,\n",
  "0,5,\n0,0,\n7,0,\n",
  "\t5\t0\n0\t\t0\n7\t0\t\n",
  "\t0\t1\t2\n0\t0\t5\t0\n1\t0\t0\t0\n2\t7\t0\t0\n",
  "Traffic report,,\n,,\n0,5,0\n,,\n7,0,0\n,,\n",
  "Run of 3 March, in bytes\n\n;0;1;2\n0;0;5,0;0\n1;0;0;0\n2;7;0;0\n",
])("reads %j", async (text) => {
  const traffic = await read(text);
  expect(traffic).toMatchObject({ name: "m", ranks: 3, unit: "bytes", synthetic: false });
  expect(rowsOf(traffic).join(" ")).toBe("0,1,5 2,0,7");
});

test.each([
  ["", "The file is empty"],
  ["source,target,bytes\n", "There is no traffic"],
  ["source,bytes\n0,1\n", "line 1: There is no target column"],
  ["source,target,bytes\n0,1,5\n0,1.5,5\n", "line 3: 1.5 is not a rank"],
  ["source,target,bytes\n0,4000000000,5\n", "line 2: 4000000000 is not a rank"],
  ["source,target,bytes\n0,1,-5\n", "line 2: -5 cannot be a volume"],
  ["source,target,bytes\n0,1,\n", "line 2: The volume is missing"],
  ["source,target,bytes\n0,1,lots\n", 'line 2, column "bytes": "lots" is not a number'],
  ["0,1,5\n1,0,5\n", "add the header source,target,bytes"],
  ["0,1,5\n1,2,5\n2,0,5\n", "three pairs or a square matrix"],
  ["#DIV/0!,1\n2,0\n", 'line 1: "#DIV/0!" is not a number'],
  ["0,1\n#REF!,0\n", 'line 2: "#REF!" is not a number'],
  ["0,x,1\n2,0,1\n2,1,0\n", 'line 1: "x" is not a number'],
  ["# POINT TO POINT\nE\t0\t1\t10 by", "line 2:"],
])("refuses %j", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each(["source;target;bytes\n0;1;1.200\n1;0;25.000\n", "0;1.200\n25.000;0\n"])(
  "points that may set off thousands are asked about in %j",
  async (text) => {
    await expect(read(text)).rejects.toThrow(/"1.200" may have a decimal mark.*--decimal-mark/);
    expect([...(await read(text, { decimalMark: "," })).volume]).toEqual([1200, 25000]);
    const tabbed = await read(text.replaceAll(";", "\t"));
    expect([...tabbed.volume]).toEqual([1.2, 25]);
    expect(tabbed.warnings).toEqual([expect.stringContaining("If it sets off thousands")]);
  },
);

test("a square matrix settles its own thousands marks", async () => {
  expect([...(await read("0;1.200\n2.500.000;0\n")).volume]).toEqual([1200, 2_500_000]);
  expect([...(await read('0,"1,200"\n"2,500,000",0\n')).volume]).toEqual([1200, 2_500_000]);
});

describe("a workbook", () => {
  const square = [
    [0, 1.234, 0],
    [null, 0, 0],
    [7, 0, 0],
  ];
  const labelled = [[null, 0, 1, 2], ...square.map((row, rank) => [rank, ...row])];
  const pairs = [
    ["source", "target", "bytes"],
    [0, 1, 1.234],
    [2, 0, 7],
  ];
  const readBook = (sheets, options = {}) => readTraffic(fileOf(xlsx(sheets)), options);

  test.each([
    [{ m: square }, {}],
    [{ m: square }, { decimalMark: "," }],
    [{ notes: [["Run of March"]], m: [["Bytes; all"], [], ...labelled] }, {}],
    [{ m: [[], ...square.map((row) => [null, ...row])] }, {}],
    [
      {
        old: [
          [0, 1],
          [1, 0],
        ],
        m: square,
      },
      { sheet: "m" },
    ],
    [
      {
        old: [
          [0, 1],
          [1, 0],
        ],
        pairs,
      },
      {},
    ],
  ])("is read in shape %#", async (sheets, options) => {
    const traffic = await readBook(sheets, options);
    expect([traffic.ranks, traffic.warnings]).toEqual([3, []]);
    expect(rowsOf(traffic).join(" ")).toBe("0,1,1.234 2,0,7");
  });

  test("with two matrices asks which", async () => {
    await expect(readBook({ a: square, b: square })).rejects.toThrow(/"a", "b".*--sheet/);
  });

  test("with an error in a cell is refused at its row", async () => {
    const m =
      '<row r="1"><c r="A1"><v>0</v></c><c r="B1"><v>1</v></c></row>' +
      '<row r="2"><c r="A2" t="e"><v>#DIV/0!</v></c><c r="B2"><v>0</v></c></row>';
    await expect(readBook({ m })).rejects.toThrow(/sheet "m", row 2/);
  });
});

test("skipped rows are counted in a warning", async () => {
  const { warnings } = await read("src,dst,bytes\n0,1,5\n0,x,5\n", { skipBadRows: true });
  expect(warnings?.join()).toContain("Left out 1 bad row");
});

/** In the layout of Open MPI 5.0. */
const profile = (rank: number, sent = "", oneSided = "") =>
  `# POINT TO POINT\n${sent}# OSC\n${oneSided}# COLLECTIVES\nC\t${rank}\t1\t500 bytes\t1 msgs sent\n` +
  `D\tMPI_COMM_WORLD\tprocs: 0,1,2,3\nO2A\t${rank}\t1000 bytes\t1 msgs sent\n`;

const first = profile(
  0,
  "E\t0\t1\t1000 bytes\t1 msgs sent\t0,0,1,0\nI\t0\t1\t500 bytes\t1 msgs sent\n",
  "S\t0\t1\t70 bytes\t1 msgs sent\nS\t0\t2\t0 bytes\t1 msgs sent\nR\t0\t2\t30 bytes\t1 msgs sent\n",
);

test("Open MPI's files count collectives once, gets backwards, and silent ranks", async () => {
  const others = Object.fromEntries([1, 2, 3].map((rank) => [`app.${rank}.prof`, profile(rank)]));
  const traffic = await readTraffic(folderOf({ "app.0.prof": first, ...others, "notes.txt": "" }));
  expect(traffic).toMatchObject({ name: "app", ranks: 4, warnings: [] });
  expect(rowsOf(traffic).join(" ")).toBe("0,1,1570 2,0,30");
});

test("missing ranks get a warning, and two runs are not added up", async () => {
  expect((await read(first)).warnings?.join()).toContain("Only 1 of 4 ranks' files");
  await expect(readTraffic(folderOf({ "a.0.prof": first, "b.0.prof": first }))).rejects.toThrow(
    "several runs",
  );
});
