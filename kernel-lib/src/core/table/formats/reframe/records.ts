import { messageOf, type Place } from "../../../error";
import type { Layout, Table } from "../../table";
import { lineByLine } from "../lines";
import type { FormatOptions, TextReader, ToolFormat } from "../tool-format";
import { parseJoinedJson, parseLooseJson, wholeJson } from "../whole-json";
import { isObject, runOfJson, textOf, usesOfKeys, type JsonObject } from "./json-run";
import { pendingTable, reconcile } from "./reconcile";
import { namesOwnColumns, RunList } from "./run-list";

/** Graylog's messages have an underscore before each key. */
const PREFIX = /^_?check_/;
const DEEPEST_RECORD = 8;

/** What the `httpjson` and `graylog` handlers send, also inside the answer of a search. */
export const reframeRecords: ToolFormat = {
  recognises: (start, options) =>
    /^\s*(?:\[\s*)?\{\s*"/.test(start) &&
    /"_?check_perf(?:_var|values)"\s*:/.test(start) &&
    !namesOwnColumns(options),
  open(file, layout, options) {
    let start = "";
    let reader: TextReader | undefined;
    const begin = (): TextReader => {
      const isLines = /^\s*\{.*\}[ \t]*\n\s*\{/.test(start);
      reader = (isLines ? linesReader : documentReader)(file, layout, options);
      reader.push(start);
      return reader;
    };
    return {
      push(text) {
        if (reader) reader.push(text);
        else if ((start += text).length > 1 << 20) begin();
      },
      finish: () => (reader ?? begin()).finish(),
    };
  },
  reconcile,
};

function linesReader(file: string, layout: Layout, options: FormatOptions): TextReader {
  const records = new Records(new RunList(file, layout, options));
  const take = (text: string, line: number, isEnded: boolean): void => {
    if (text.trim() === "") return;
    let value: unknown;
    try {
      value = parseLooseJson(text, true);
    } catch (error) {
      if (!isEnded) return records.list.leaveOutCutLine(line);
      return records.list.reject(`The line is not JSON (${messageOf(error)}).`, line);
    }
    const found = recordsIn(value);
    // Such as the line that Elasticsearch's bulk format has before each record.
    if (found.length === 0) records.list.skip("not a record of ReFrame");
    for (const record of found) records.add(record, line);
  };
  return lineByLine(file, take, () => records.finish());
}

function documentReader(file: string, layout: Layout, options: FormatOptions): TextReader {
  const records = new Records(new RunList(file, layout, options, placeAmongRecords(file)));
  return wholeJson(
    file,
    (document) => {
      for (const [index, record] of recordsIn(document).entries()) records.add(record, index + 1);
      return records.finish();
    },
    parseJoinedJson,
  );
}

function recordsIn(value: unknown, depth = 0): JsonObject[] {
  if (typeof value !== "object" || value === null || depth > DEEPEST_RECORD) return [];
  if (isObject(value) && Object.keys(value).some((key) => PREFIX.test(key))) return [value];
  return Object.values(value).flatMap((inner) => recordsIn(inner, depth + 1));
}

class Records {
  private readonly keys = new Set<string>();

  constructor(readonly list: RunList) {}

  add(record: JsonObject, position: number): void {
    const own = Object.entries(record).flatMap(([key, value]) =>
      PREFIX.test(key) ? [[key.replace(PREFIX, ""), value] as const] : [],
    );
    for (const [key] of own) this.keys.add(key);
    const run = runOfJson(Object.fromEntries(own));
    const time = run.time || textOf(record["@timestamp"] ?? record.timestamp);
    this.list.add({ ...run, time }, position);
  }

  finish(): Table {
    const columns = usesOfKeys(this.keys, "check_");
    return pendingTable(this.list, { origin: { format: "ReFrame records" }, columns });
  }
}

function placeAmongRecords(file: string): (position: number) => Place {
  return (position) => ({ file: `${file}, record ${position}` });
}
