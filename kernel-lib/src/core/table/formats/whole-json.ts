import { FleetlensError, messageOf } from "../../error";
import type { Table } from "../table";
import type { TextReader } from "./tool-format";

/** Short of the longest string that JavaScript can hold. */
const MOST_CHARACTERS = 500e6;
/** Python and C++ write these for numbers that JSON lacks. Strings match too, to be passed over. */
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\b(?:NaN|Infinity|nan|inf)\b/g;

/** Reads a format that is one JSON document. A number that is not finite becomes null. */
export function wholeJson(
  file: string,
  toTable: (document: unknown) => Table,
  parse: (text: string) => unknown = parseLooseJson,
): TextReader {
  let whole = "";
  return {
    push(text) {
      whole += text;
      if (whole.length <= MOST_CHARACTERS) return;
      const cause = `The JSON is past the limit of ${MOST_CHARACTERS / 1e6} MB. Split it.`;
      throw new FleetlensError(cause, { file });
    },
    finish() {
      let document: unknown;
      try {
        document = parse(whole);
      } catch (error) {
        const cause = `The JSON is damaged or cut short (${messageOf(error)}). Check that it is whole.`;
        throw new FleetlensError(cause, { file });
      }
      return toTable(document);
    },
  };
}

/** An array of the objects that `cat` has joined, or the one document. Keeps infinities. */
export function parseJoinedJson(text: string): unknown {
  const separated = text.replace(/^\}(?=\s*\{)|\}(?=\s*\{"\w+":)/gm, "},");
  return parseLooseJson(separated.length > text.length ? `[${separated}]` : text, true);
}

/** With `keepsInfinity` an infinity becomes its text, so that a column of numbers can refuse it. */
export function parseLooseJson(text: string, keepsInfinity = false): unknown {
  const other = (it: string): string => (keepsInfinity && /inf/i.test(it) ? `"${it}"` : "null");
  return JSON.parse(text.replace(STRING_OR_NON_NUMBER, (it) => (it[0] === '"' ? it : other(it))));
}
