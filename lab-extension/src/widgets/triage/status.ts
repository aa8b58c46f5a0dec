import { countOf } from "../../../../kernel-lib/src/browser";
import { button, element, errorBox, warningBox } from "../shared/dom";
import { download } from "../shared/download";
import type { Desk } from "./desk";

/** What became of the last decision, with the rows to download if no file has them. */
export function statusOf(desk: Desk): HTMLElement[] {
  const downloads = (["changelog", "outliers"] as const).flatMap((log) => {
    const csv = desk.unsavedCsv(log);
    if (csv === undefined) return [];
    const save = (): string => download(`new ${log}`, "csv", csv);
    return button(
      `Download new ${log === "changelog" ? "changes" : log}`,
      "Save the rows as CSV",
      save,
    );
  });
  const unsaved = `Not written to any file: ${countOf(desk.unsavedCount, "decision")} in this page only.`;
  return [
    element("div", {}, desk.note),
    ...warningBox(desk.warnings),
    ...warningBox(desk.unsavedCount > 0 ? [unsaved] : []),
    ...(desk.problem ? [errorBox(desk.problem)] : []),
    ...(downloads.length > 0 ? [element("div", { className: "fl-controls" }, ...downloads)] : []),
  ];
}
