// An aborted case says nothing of its nodes, but it makes its test's earlier runs old news.

import { group, max } from "d3-array";
import type { Zone } from "../../../time/zones";
import { RETIRED_AFTER_MS, timeOf, type Run } from "./run";

/** Those of the aborted cases that may measure something, and that no later run makes up for. */
export function openAborts(aborted: readonly Run[], runs: readonly Run[], zone: Zone): Set<Run> {
  if (aborted.length === 0) return new Set();
  const timed = runs.map((run) => ({ run, time: timeOf(run, zone) }));
  const latest = max(timed, ({ time }) => time) ?? -Infinity;
  const byTest = group(timed, ({ run }) => run.test);
  const isOpen = (abort: Run): boolean => {
    const since = timeOf(abort, zone);
    if (latest - since >= RETIRED_AFTER_MS) return false;
    const own = byTest.get(abort.test)?.filter(({ run }) => isCaseOf(abort, run)) ?? [];
    const measuresNothing =
      own.some(({ run }) => run.failure === "") && own.every(({ run }) => run.figures.length === 0);
    return !measuresNothing && !own.some(({ time }) => time >= since);
  };
  return new Set(aborted.filter(isOpen));
}

/** A case that was aborted before its setup may name no partition or environment. */
function isCaseOf(abort: Run, run: Run): boolean {
  return (["system", "partition", "environment"] as const).every(
    (part) => abort[part] === "" || abort[part] === run[part],
  );
}
