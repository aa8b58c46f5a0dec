import { existsSync } from "node:fs";
import path from "node:path";
import type { Scalar, ValueType } from "../kernel/declarations";

type Item = string | number | boolean;
export type Value = Item | Item[];

export const EXPECTED: Record<ValueType, string> = {
  string: "text",
  number: "a number, such as 0.99",
  boolean: "true or false",
  "string[]": 'a list of texts, such as a,b or ["a","b"]',
  "number[]": "a list of numbers, such as 8,8,8",
  "boolean[]": "a list of true and false, such as true,false",
};

/** Undefined if `text` is not of that type. */
export function parseValue(text: string, type: ValueType): Value | undefined {
  const scalar = type.replace("[]", "") as Scalar;
  if (scalar === type) return parseItem(text, scalar);
  const items = splitList(text)?.map((item) => parseItem(item, scalar));
  return items?.every((item) => item !== undefined) ? items : undefined;
}

function parseItem(text: string, type: Scalar): Item | undefined {
  if (type === "string") return text;
  if (type === "boolean") return /^(true|false)$/i.test(text) ? /^t/i.test(text) : undefined;
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);
  return isDecimal && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function splitList(text: string): string[] | undefined {
  if (text.trim() === "") return [];
  if (!text.trimStart().startsWith("[")) return text.split(",").map((item) => item.trim());
  try {
    const items = JSON.parse(text) as unknown[];
    return items.some((item) => typeof item === "object") ? undefined : items.map(String);
  } catch {
    return undefined;
  }
}

/** JSON is never code. TypeScript 5.0 alone takes two of its characters for the end of a line. */
export function toLiteral(value: Value): string {
  return JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

export function mapTexts(value: Value, change: (text: string) => string): Value {
  const changeItem = (item: Item): Item => (typeof item === "string" ? change(item) : item);
  return Array.isArray(value) ? value.map(changeItem) : changeItem(value);
}

/**
 * Makes a path typed in `folder` absolute, and leaves other text alone. A bare word is never a
 * path, since a cluster's name is often that of a folder too.
 */
export function anchorPath(text: string, folder: string): string {
  if (path.isAbsolute(text)) return text;
  const absolute = path.resolve(folder, text);
  const isExplicit = /^\.\.?([\\/]|$)/.test(text);
  return isExplicit || (/[./\\]/.test(text) && existsSync(absolute)) ? absolute : text;
}
