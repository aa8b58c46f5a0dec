import {
  DEFAULT_LOOK,
  demoHistory,
  detect,
  Explorer,
  forReaderWithoutOptions,
  historyFromBytes,
  initialState,
  MOST_PAGE_ROWS,
  openTableFile,
  resolveSettings,
  type FleetState,
  type History,
  type NamedBytes,
} from "../../../../kernel-lib/src/browser";
import { warningBox } from "../shared/dom";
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

export interface Overview extends Widget {
  state(): FleetState;
}

/** It starts from `earlier`, the state of the overview that it replaces, if that still fits. */
export async function createFileOverview(
  file: NamedBytes,
  logs: Record<"changelog" | "outliers", NamedBytes | undefined>,
  preferences: Preferences,
  earlier?: FleetState,
): Promise<Overview> {
  const history = historyFromBytes(await openTableFile(file), {
    changelog: logs.changelog && (await openTableFile(logs.changelog)),
    outliers: logs.outliers && (await openTableFile(logs.outliers)),
  });
  const fits = ({ cluster, metrics }: FleetState): boolean =>
    history.clusters.includes(cluster) &&
    metrics.every((metric) => history.metrics.some(({ name }) => name === metric));
  const overview = createOverview(
    history,
    preferences,
    earlier && fits(earlier) ? earlier : undefined,
  );
  overview.node.prepend(...warningBox(history.warnings.map(forReaderWithoutOptions)));
  return overview;
}

function createOverview(
  history: History,
  preferences: Preferences,
  earlier?: FleetState,
): Overview {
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
    if (earlier) summary.resume(earlier);
    return summary;
  }
  return createFleet(
    history,
    earlier ?? initialState(history, { kind: "overview", settings, look }),
  );
}
