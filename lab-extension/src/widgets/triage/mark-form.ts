import {
  chosenSeries,
  typedChange,
  type Cursor,
  type Decision,
  type History,
} from "../../../../kernel-lib/src/browser";
import { actingOnce, button, element, labelled } from "../shared/dom";

interface MarkForm {
  readonly node: HTMLElement;
  /** Fills the form from a cell of the overview. */
  readonly choose: (cursor: Cursor | undefined) => void;
}

/** Entries made by hand. `decide` is given a function, as making one may throw. */
export function createMarkForm(
  history: History,
  shownCluster: () => string,
  decide: (make: () => Decision) => void,
): MarkForm {
  const date = element("input", { type: "datetime-local" });
  const nodes = element("input", { type: "text", placeholder: "13-16, 26 or all" });
  const reason = element("input", { type: "text" });
  const change = button(
    "Mark as a change",
    "Add this date and these nodes to the changelog",
    () => {
      const typed = { date: date.value, nodes: nodes.value, description: reason.value.trim() };
      decide(() => typedChange(chosenSeries(history, { cluster: shownCluster() }), typed));
    },
  );
  const outlier = actingOnce(
    element("button", { type: "button", title: "Add the chosen cell to the outlier log" }),
  );

  function choose(cursor: Cursor | undefined): void {
    outlier.disabled = cursor?.row === undefined;
    outlier.textContent = "Choose a cell to mark an outlier";
    if (cursor?.row === undefined) return;
    const { cluster, node } = cursor.track.series;
    const jobid = history.jobids[history.job[cursor.row]];
    date.value = new Date(cursor.time).toISOString().slice(0, "2000-01-01T00:00".length);
    nodes.value = node;
    outlier.textContent = `Mark node ${node}, job ${jobid} as an outlier`;
    outlier.onclick = () => {
      const entry = { clusters: [cluster], nodes: [node], jobid, description: reason.value.trim() };
      decide(() => ({ type: "outliers", entries: [entry] }));
    };
  }
  choose(undefined);

  const fields = [
    labelled("Reason", reason),
    outlier,
    labelled("From (UTC)", date),
    labelled("Changed nodes", nodes),
    change,
  ];
  const node = element(
    "details",
    { className: "fl-mark" },
    element("summary", {}, "Mark by hand"),
    element("div", { className: "fl-controls" }, ...fields),
  );
  return { node, choose };
}
