import type { Place } from "../../../error";
import { parseTime } from "../../../time/parse";
import { zoneNamed } from "../../../time/zones";
import type { Table } from "../../table";
import type { ToolFormat } from "../tool-format";
import { parseJoinedJson, wholeJson } from "../whole-json";
import { isObject, objectsIn, runOfJson, textOf, usesOfKeys, type JsonObject } from "./json-run";
import { ABORTED, pendingTable, reconcile, REPORT } from "./reconcile";
import { RunList } from "./run-list";

const NOT_RUN = new Map([
  ["skip", "skipped"],
  ["skipped", "skipped"],
  ["abort", ABORTED],
  ["aborted", ABORTED],
]);

/** ReFrame's run report, and the lists of sessions and test cases that its database prints. */
export const reframeReport: ToolFormat = {
  recognises: (start) =>
    /^\s*(?:\[\s*)?\{\s*"/.test(start) &&
    (/^[\s[{]*"(?:session_info"\s*:\s*\{|restored_cases"\s*:\s*\[)/.test(start) ||
      (/"testcases"\s*:\s*\[/.test(start) && /"(?:perfvars|perfvalues)"\s*:/.test(start)) ||
      (/"perfvalues"\s*:\s*\{/.test(start) && /"job_completion_time_unix"\s*:/.test(start))),
  open(file, layout, options) {
    const list = new RunList(file, layout, options, placeAmongCases(file));
    return wholeJson(file, (document) => readReport(document, list), parseJoinedJson);
  },
  reconcile,
};

function readReport(document: unknown, list: RunList): Table {
  const keys = new Set<string>();
  let position = 0;
  const take: Take = (testcase, otherwise) => {
    position++;
    for (const key of Object.keys(testcase)) keys.add(key);
    const run = runOfJson(testcase);
    const notRun = NOT_RUN.get(textOf(testcase.result));
    if (notRun === ABORTED && otherwise !== undefined)
      list.aborted.push({ ...run, time: run.time || otherwise });
    if (notRun) list.skip(notRun);
    else if (run.time !== "") list.add(run, position);
    else if (otherwise === undefined) list.skip("restored from another session");
    else if (otherwise !== "") list.add({ ...run, time: otherwise }, position);
    else list.reject("Neither the test case nor its session has a time.", position);
  };
  for (const item of objectsIn([document].flat())) {
    if ("runs" in item || "session_info" in item) readSession(item, take, list.options.timeZone);
    else take(item, "");
  }
  return pendingTable(list, { origin: { format: REPORT }, columns: usesOfKeys(keys) });
}

/** `otherwise` is the time of a case that has none of its own, and is absent for a restored one. */
type Take = (testcase: JsonObject, otherwise?: string) => void;

function readSession(session: JsonObject, take: Take, timeZone?: string): void {
  const info = isObject(session.session_info) ? session.session_info : {};
  let clock = parseTime(textOf(info.time_start), zoneNamed(timeZone)).dmy;
  if (typeof info.time_start_unix === "number") clock = Math.floor(info.time_start_unix) * 1000;
  for (const { testcases } of objectsIn(session.runs)) {
    const date = new Date(clock);
    const otherwise = Number.isNaN(date.getTime()) ? "" : date.toISOString();
    for (const testcase of objectsIn(testcases)) {
      take(testcase, otherwise);
      const { job_completion_time_unix: end } = testcase;
      if (typeof end === "number" && !(end * 1000 < clock)) clock = Math.floor(end) * 1000;
    }
    // A retry must come after the attempt before it.
    clock += 1000;
  }
  for (const testcase of objectsIn(session.restored_cases)) take(testcase);
}

function placeAmongCases(file: string): (position: number) => Place {
  return (position) => ({ file: `${file}, test case ${position}` });
}
