import { countOf, formatCount, formatNumber, formatPercent } from "../../core/format";
import { normalLogTail, normalUpperQuantile } from "../../core/stats/normal";
import { FAR_ERROR, type Diagnosis } from "../../fleet/detect/diagnose";
import type { Settings } from "../../fleet/detect/settings";
import { formatConfidence } from "../shared/captions";

/** What a plot shows: a few words, then the figures behind them. */
export interface Finding {
  readonly headline: string;
  readonly sentence: string;
  readonly isFine: boolean;
}

/** With fewer errors than this, hardly any flaw could show. */
export const FEWEST_ERRORS = 30;
/** A figure is put down to chance within this many of its standard deviations. */
const CHANCE = 3;
/** The standard deviations of a normal sample's median and quartile width, times √count. */
const MEDIAN_NOISE = 1.25;
const WIDTH_NOISE = 1.17;
/** However sure, a smaller flaw in the errors' centre or width does the test no harm. */
const HARMLESS = 0.1;

/** The counts that chance gives, if events come up to `burst` at a time. √count is near normal. */
export function chanceRange(expected: number, burst = 1): [number, number] {
  const reach = (CHANCE * Math.sqrt(burst)) / 2;
  return [Math.max(Math.sqrt(expected) - reach, 0) ** 2, (Math.sqrt(expected) + reach) ** 2];
}

/** The noise band of each lag. Independent errors stay in all of them 99 times in 100. */
export function noiseBand({ lags }: Diagnosis): number[] {
  const reach = normalUpperQuantile(0.01 / 2 / lags.length);
  return lags.map(({ noise }) => reach * noise);
}

const amount = (expected: number): string =>
  expected >= 100 ? formatCount(Math.round(expected)) : formatNumber(expected, 2);

export function shapeFinding({ errors, far, floored, median, width }: Diagnosis): Finding {
  const expected = errors * 2 * Math.exp(normalLogTail(FAR_ERROR));
  const [fewest, most] = chanceRange(expected);
  const exceeds = (flaw: number, noise: number): boolean =>
    flaw > Math.max((CHANCE * noise) / Math.sqrt(errors), HARMLESS);
  const flaws: [boolean, string][] = [
    [exceeds(Math.abs(median), MEDIAN_NOISE), `off centre, ${median > 0 ? "high" : "low"}`],
    [exceeds(width - 1, WIDTH_NOISE), "too wide"],
    [exceeds(1 - width, WIDTH_NOISE), "too narrow"],
    [far > most, "heavy-tailed"],
    [far < fewest, "light-tailed"],
  ];
  const found = flaws.filter(([isFound]) => isFound).map(([, name]) => name);
  const floor =
    floored > 0 ? ` The floor on σ shrinks ${formatPercent(floored / errors)} of them.` : "";
  return {
    isFine: found.length === 0,
    headline: found.length === 0 ? "The errors look normal" : `The errors are ${found.join("; ")}`,
    sentence:
      `${formatCount(far)} of ${formatCount(errors)} lie beyond ±${FAR_ERROR}, where a normal law ` +
      `puts ${amount(expected)}. Their middle half has centre ${hundredths(median)} and ` +
      `deviation ${hundredths(width)}, for an ideal 0 and 1.${floor}`,
  };
}

const hundredths = (value: number): string => formatNumber(Math.round(value * 100) / 100);

export function memoryFinding(diagnosis: Diagnosis): Finding {
  const band = noiseBand(diagnosis);
  const outside = diagnosis.lags
    .map(({ correlation }, index) => ({ correlation, lag: index + 1 }))
    .filter(({ correlation }, index) => Math.abs(correlation) > band[index])
    .sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation));
  const lags = countOf(band.length, "lag");
  if (outside.length === 0) {
    const sentence = `Over ${lags}, no correlation leaves the noise band (±${formatNumber(band[0], 2)} at lag 1).`;
    return { isFine: true, headline: "The errors look independent", sentence };
  }
  const [{ correlation, lag }] = outside;
  const meaning =
    correlation > 0
      ? "Drift, a cycle or a step that nobody logged does this, and it raises long-term alarms."
      : "The measurements swing to and fro, which a window averages away.";
  return {
    isFine: false,
    headline: "The errors depend on earlier ones",
    sentence:
      `The correlation leaves the noise band at ${outside.length} of ${lags}, and reaches ` +
      `${formatNumber(correlation, 2)} at lag ${lag}. ${meaning}`,
  };
}

export function alarmFinding({ tested, alarms }: Diagnosis, settings: Settings): Finding {
  if (tested === 0) {
    const sentence = `No series is long enough for a window of ${settings.window}.`;
    return { isFine: false, headline: "No alarms to count yet", sentence };
  }
  const levels = alarms.map(({ confidence, seen }) => {
    const expected = tested * (1 - confidence);
    const [fewest, most] = chanceRange(expected, settings.window);
    return { confidence, seen, expected, side: seen > most ? 1 : -Number(seen < fewest) };
  });
  const own = levels.find(({ confidence }) => confidence === settings.confidence) ?? levels[0];
  const [above, below] = [1, -1].map(
    (side) => levels.filter((level) => level.side === side).length,
  );
  const isFine = above + below === 0;
  const isMany = own.side === 0 ? above >= below : own.side > 0;
  const range = isFine
    ? `The count is within chance at all ${levels.length} confidences.`
    : `The count is ${isMany ? "above" : "below"} chance at ${isMany ? above : below} of ${levels.length} confidences.`;
  return {
    isFine,
    headline: isFine
      ? "Alarms are as rare as promised"
      : `${isMany ? "More" : "Fewer"} alarms than chance gives`,
    sentence:
      `At ${formatConfidence(own.confidence)}, ${countOf(own.seen, "alarm")} in ` +
      `${formatCount(tested)}${settings.window > 1 ? ` windows of ${settings.window}` : ""}, ` +
      `where chance gives ${amount(own.expected)}. ${range}`,
  };
}
