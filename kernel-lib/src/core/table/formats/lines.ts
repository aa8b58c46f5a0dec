import { LONGEST_RECORD, tooLong } from "../records";
import type { Table } from "../table";
import type { TextReader } from "./tool-format";

/** Reads a format line by line. Only a last line with no break after it is not `isEnded`. */
export function lineByLine(
  file: string,
  take: (text: string, line: number, isEnded: boolean) => void,
  finish: () => Table,
): TextReader {
  let held = "";
  let line = 1;
  return {
    push(chunk) {
      const lines = chunk.split("\n");
      lines[0] = held + lines[0];
      held = lines.pop() ?? "";
      for (const text of lines) take(text, line++, true);
      if (held.length > LONGEST_RECORD) throw tooLong(file, line);
    },
    finish() {
      if (held !== "") take(held, line, false);
      return finish();
    },
  };
}
