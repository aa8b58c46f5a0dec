import { strFromU8, strToU8, type Unzipped } from "fflate";

/** A block of merged cells, counted from 0 and with both ends included. */
export interface Merge {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

const WORKBOOK = "xl/workbook.xml";
const RELATIONS = "xl/_rels/workbook.xml.rels";
const FROM_1904 = /\sdate1904\s*=\s*["'](?:1|true)["']/;
const TEXT_DATE = /(<(?:\w+:)?c\s[^<>]*?\bt=["'])d(?=["'])/g;
const TEXT_DATE_OR_ERROR = /(<(?:\w+:)?c\s[^<>]*?\bt=["'])[de](?=["'])/g;

const textOf = (parts: Unzipped, name: string): string =>
  Object.hasOwn(parts, name) ? strFromU8(parts[name]) : "";

const tagsIn = (xml: string, name: string): string[] =>
  xml.match(new RegExp(`<(?:\\w+:)?${name}\\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*>`, "g")) ?? [];

const attribute = (tag: string, name: string): string =>
  new RegExp(`[\\s:]${name}\\s*=\\s*(["'])(.*?)\\1`).exec(tag)?.[2] ?? "";

export function columnNumber(letters: string): number {
  let column = 0;
  for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
  return column;
}

/** Whether day 0 is in 1904, as in workbooks that began on a Mac. */
export const countsFrom1904 = (parts: Unzipped): boolean => FROM_1904.test(textOf(parts, WORKBOOK));

/**
 * The parts that the library would misread, mended: it knows only one spelling of the 1904 epoch,
 * which is therefore applied later, and takes a date that is stored as text for local time.
 */
export function mendedParts(parts: Unzipped, keepsErrors: boolean): Unzipped {
  const texts = keepsErrors ? TEXT_DATE_OR_ERROR : TEXT_DATE;
  return Object.fromEntries(
    Object.keys(parts).flatMap((name) => {
      if (name !== WORKBOOK && !name.startsWith("xl/worksheets/")) return [];
      const xml = textOf(parts, name);
      const mended = name === WORKBOOK ? xml.replace(FROM_1904, "") : xml.replace(texts, "$1str");
      return mended === xml ? [] : [[name, strToU8(mended)]];
    }),
  );
}

/** For each worksheet, in the workbook's order. */
export function mergesOf(parts: Unzipped): Merge[][] {
  const paths = new Map(
    tagsIn(textOf(parts, RELATIONS), "Relationship")
      .filter((tag) => attribute(tag, "Type").endsWith("/worksheet"))
      .map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]),
  );
  return tagsIn(textOf(parts, WORKBOOK), "sheet").flatMap((sheet) => {
    const path = paths.get(attribute(sheet, "id"));
    if (path === undefined) return [];
    const xml = textOf(parts, path.startsWith("/") ? path.slice(1) : `xl/${path}`);
    return [tagsIn(xml, "mergeCell").flatMap((tag) => mergeAt(attribute(tag, "ref")))];
  });
}

function mergeAt(range: string): Merge[] {
  const match = /^([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)$/.exec(range);
  if (!match) return [];
  const [left, right] = [columnNumber(match[1]) - 1, columnNumber(match[3]) - 1];
  return [{ top: Number(match[2]) - 1, left, bottom: Number(match[4]) - 1, right }];
}
