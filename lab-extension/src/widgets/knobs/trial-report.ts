import {
  changeText,
  formatValue,
  metricLabel,
  trialTitle,
  type ShownTrial,
  type TrialFigure,
} from "../../../../kernel-lib/src/browser";
import { element, warningBox } from "../shared/dom";

const TITLES = ["Counter", "Figure", "Before", "After", "Change", "Verdict", "Grounds"];

/** Every figure of one trial, with its verdict. */
export function trialReport(trial: ShownTrial): HTMLElement[] {
  const { state, message, figures } = trial;
  const cause = state === "cut short" ? `Cut short. ${message ?? ""}` : message;
  const heading = element("strong", {}, trialTitle(trial));
  const notes = warningBox(cause === undefined ? [] : [cause]);
  if (figures.length === 0) {
    const hasNoFrame = state === "measured";
    return [
      heading,
      ...notes,
      ...warningBox(hasNoFrame ? ["Too few frames to tell: none came."] : []),
    ];
  }
  const head = element("tr", {}, ...TITLES.map((title) => element("th", { scope: "col" }, title)));
  const table = element(
    "table",
    { ariaLabel: "Before and after" },
    element("thead", {}, head),
    element("tbody", {}, ...figures.map(figureRow)),
  );
  return [heading, ...notes, table];
}

function figureRow(figure: TrialFigure): HTMLElement {
  const cell = (text: string, className = ""): HTMLElement => element("td", { className }, text);
  const value = (number?: number): string => (number === undefined ? "–" : formatValue(number));
  // Not red and green: a higher counter may be more congestion, or more work done.
  const standsOut = figure.verdict === "lower" || figure.verdict === "higher";
  const emphasis = standsOut ? "fl-stands-out" : "fl-muted";
  return element(
    "tr",
    {},
    cell(metricLabel({ name: figure.counter, unit: figure.unit })),
    cell(figure.figure),
    cell(value(figure.before)),
    cell(value(figure.after)),
    cell(changeText(figure), emphasis),
    cell(figure.verdict, emphasis),
    cell(figure.explanation, "fl-muted"),
  );
}
