import * as v from "valibot";
import { checkArgument } from "../../core/arguments";
import { checkOptions, wholeFrom, withoutNulls } from "../../core/options";
import { aResult, type Result } from "../../fleet/detect/detect";
import { diagnose, type Diagnosis } from "../../fleet/detect/diagnose";
import { chosenSeries } from "../../fleet/history/history";
import { seriesOfNode } from "../../fleet/history/node-index";
import { pack, unpack } from "../shared/pack";
import { finite, natural, validate } from "../shared/validate";
import type { View } from "../shared/view";
import type { DiagnosticsPayload } from "./kind";

export interface DiagnosticsOptions {
  /** Looks at one node only. */
  readonly node?: string | number;
  /** How many measurements apart the autocorrelation goes. Default: 20. */
  readonly lags?: number;
}

const DEFAULT_LAGS = 20;
const MOST_LAGS = 200;

/** Whether the measurements are as the test assumes: normal, independent, and rarely alarming. */
export function diagnostics(result: Result, options: DiagnosticsOptions = {}): View {
  checkArgument("diagnostics", result, aResult);
  const { history, settings } = result;
  checkOptions(withoutNulls(options), { lags: wholeFrom(1, MOST_LAGS) }, ["node"]);
  const lags = options.lags ?? DEFAULT_LAGS;
  const all = chosenSeries(history, settings);
  const series = options.node === undefined ? all : seriesOfNode(all, options.node);
  const clusters = new Set(series.map(({ cluster }) => cluster));
  const subject = [
    clusters.size === 1 ? series[0].cluster : `${clusters.size} clusters`,
    ...(options.node === undefined ? [] : [`node ${options.node}`]),
    settings.metrics.join(" + "),
  ];
  const payload: DiagnosticsPayload = {
    kind: "diagnostics",
    title: subject.join(" · "),
    synthetic: history.synthetic,
    settings,
    diagnosis: pack(diagnose(history, settings, series, lags)),
  };
  return { payload };
}

const confidence = v.pipe(v.number(), v.gtValue(0), v.ltValue(1));

const storedDiagnosis = v.object({
  errors: natural,
  far: natural,
  floored: natural,
  median: finite,
  width: finite,
  quantiles: v.array(v.object({ expected: finite, observed: finite })),
  lags: v.pipe(v.array(v.object({ correlation: finite, noise: finite })), v.nonEmpty()),
  tested: natural,
  alarms: v.pipe(v.array(v.object({ confidence, seen: natural })), v.nonEmpty()),
});

export function openDiagnosis({ diagnosis }: DiagnosticsPayload): Diagnosis {
  return validate(storedDiagnosis, unpack(diagnosis));
}
