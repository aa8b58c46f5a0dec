import { detect } from "../../../../kernel-lib/src/detect/detect";
import { resolveSettings } from "../../../../kernel-lib/src/detect/settings";
import type { History } from "../../../../kernel-lib/src/history/history";
import { DEFAULT_LOOK, MOST_PAGE_ROWS } from "../../../../kernel-lib/src/views/fleet/overview";
import { initialState } from "../../../../kernel-lib/src/views/fleet/state";
import { Explorer } from "../../../../kernel-lib/src/views/summary/explorer";
import { SummaryWidget } from "../summary/summary";
import type { Widget } from "../widget";
import { createFleet } from "./fleet";

/** How an overview that no notebook has set up is first shown. */
export interface Preferences {
  readonly confidence: number;
  readonly bands: boolean;
  readonly worstFirst: boolean;
}

export function createOverview(history: History, preferences: Preferences): Widget {
  const { confidence, bands, worstFirst } = preferences;
  // A column with a known unit is likelier to be what was measured than one without.
  const metric = history.metrics.find(({ unit }) => unit !== "") ?? history.metrics[0];
  const settings = resolveSettings({ metric: metric.name, confidence });
  const look = { ...DEFAULT_LOOK, bands, worstFirst };
  if (history.length > MOST_PAGE_ROWS) {
    // The page has the measurements, so it answers for the summary itself.
    const explorer = new Explorer(
      detect(history, { metric: metric.name, confidence }),
      settings,
      look,
    );
    const summary = new SummaryWidget(explorer.summary());
    summary.answerWith((query) => Promise.resolve().then(() => explorer.answer(query)));
    return summary;
  }
  return createFleet(history, initialState(history, { kind: "overview", settings, look }));
}
