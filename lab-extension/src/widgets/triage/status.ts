import { button, element, errorBox } from "../shared/dom";
import { download } from "../shared/download";
import type { Desk } from "./desk";

const NO_KERNEL = "No kernel: decisions apply in this page only, and no file is written.";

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
  return [
    element("div", {}, desk.hasKernel ? desk.note : NO_KERNEL),
    ...(desk.problem ? [errorBox(desk.problem)] : []),
    ...(downloads.length > 0 ? [element("div", { className: "fl-controls" }, ...downloads)] : []),
  ];
}
