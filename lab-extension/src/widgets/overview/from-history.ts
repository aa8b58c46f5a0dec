import {
  DEFAULT_LOOK,
  demoHistory,
  detect,
  Explorer,
  historyFromBytes,
  initialState,
  MOST_PAGE_ROWS,
  resolveSettings,
  type BytesOptions,
  type History,
  type NamedBytes,
} from "../../../../kernel-lib/src/browser";
import type { Widget } from "../shared/widget";
import { SummaryWidget } from "../summary/summary";
import { createFleet } from "./fleet";

/** How an overview that no notebook has set up is first shown. */
export interface Preferences {
  readonly confidence: number;
  readonly bands: boolean;
  readonly worstFirst: boolean;
}

export function createDemoOverview(preferences: Preferences): Widget {
  return createOverview(demoHistory(), preferences);
}

export function createFileOverview(
  file: NamedBytes,
  logs: BytesOptions,
  preferences: Preferences,
): { widget: Widget; warnings: readonly string[] } {
  const history = historyFromBytes(file, logs);
  return { widget: createOverview(history, preferences), warnings: history.warnings };
}

function createOverview(history: History, preferences: Preferences): Widget {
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
