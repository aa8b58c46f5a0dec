import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { onTestFinished } from "vitest";

export type Cell = string | number | bigint | Date | null;
/** A header, then the rows. */
export type Grid = Cell[][];

/** A folder that lasts as long as the test. */
export function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-tables-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export const fileOf = (content: string | Uint8Array) => path.join(folderOf({ t: content }), "t");

const textOf = (cell: Cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? ""));

export function delimited(grid: Grid, separator = ",") {
  const quoted = (text: string) =>
    text.includes(separator) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  return grid.map((row) => `${row.map(textOf).map(quoted).join(separator)}\n`).join("");
}

function objects([header, ...rows]: Grid) {
  const literal = (cell: Cell) => (typeof cell === "bigint" ? cell : JSON.stringify(cell));
  return rows.map(
    (row) => `{${row.map((cell, at) => `${literal(header[at])}: ${literal(cell)}`).join(", ")}}`,
  );
}

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const escaped = (text: string) => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function cellXml(cell: Cell, address: string) {
  if (cell === null) return "";
  if (typeof cell === "string") {
    return `<c r="${address}" t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`;
  }
  return cell instanceof Date
    ? `<c r="${address}" s="1"><v>${Number(cell) / 86_400_000 + 25_569}</v></c>`
    : `<c r="${address}"><v>${cell}</v></c>`;
}

function rowXml(row: Cell[], index: number) {
  const cells = row.map((cell, at) => cellXml(cell, `${String.fromCharCode(65 + at)}${index + 1}`));
  return row.length === 0 ? "" : `<row r="${index + 1}">${cells.join("")}</row>`;
}

/** A workbook of up to 26 columns. A sheet may also be given as the XML of its rows. */
export function xlsx(
  sheets: Record<string, Grid | string>,
  { merged = [] as string[], from1904 = false } = {},
) {
  const entries = Object.entries(sheets);
  const each = (write: (name: string, id: number) => string) =>
    entries.map(([name], index) => write(name, index + 1)).join("");
  const main = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${RELATIONS}"><workbookPr date1904="${from1904}"/><sheets>${each((name, id) => `<sheet name="${escaped(name)}" sheetId="${id}" r:id="r${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each((_, id) => relation(`r${id}`, "worksheet", `worksheets/sheet${id}.xml`))}${relation("s", "styles", "styles.xml")}</Relationships>`,
    "xl/styles.xml": `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
  };
  for (const [index, [, grid]] of entries.entries()) {
    const rows = typeof grid === "string" ? grid : grid.map(rowXml).join("");
    parts[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet ${main}><sheetData>${rows}</sheetData><mergeCells>${merged.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells></worksheet>`;
  }
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])),
  );
}

export const WRITERS = {
  TSV: (grid: Grid) => delimited(grid, "\t"),
  gzip: (grid: Grid) => gzipSync(delimited(grid)),
  JSON: (grid: Grid) => `[\n${objects(grid).join(",\n")}\n]\n`,
  "JSON in an object": (grid: Grid) => `{"tags":["a"],"data":{"rows":[${objects(grid)}]},"n":1}`,
  "JSON Lines": (grid: Grid) => `${objects(grid).join("\n")}\n`,
  xlsx: (grid: Grid) => xlsx({ Sheet1: grid }),
};
