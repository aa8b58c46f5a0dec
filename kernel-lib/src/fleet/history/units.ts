import { median } from "../../core/stats/quantile";

export { splitUnit } from "../../core/table/units";

/** A word of a metric's name, its usual unit, and the levels that are plausible in that unit. */
const USUAL_UNITS = [
  { word: /^temp(erature)?$/, unit: "°C", lowest: 5, highest: 115 },
  { word: /^freq(uency)?$/, unit: "GHz", lowest: 0.2, highest: 7 },
  { word: /^power$/, unit: "W", lowest: 2, highest: 20_000 },
  { word: /^gflops$/, unit: "Gflop/s", lowest: 0, highest: Infinity },
];

const SPREAD = /^(?:std|sd|stddev)$/;
/** Any other word, as in `power_factor` or `temp_f`, may change the unit. */
const QUALIFIER = /^(?:mean|avg|average|median|min|max|cpu|gpu|core|node|dram|package|\d+)$/;
const VALUES_SAMPLED = 1000;

/** The unit of a well-known metric such as `mean_temperature`, or "" if there is any doubt. */
export function guessUnit(name: string, values: Float64Array): string {
  const words = name.toLowerCase().split(/[\s_.-]+/);
  const telling = words.filter((word) => !QUALIFIER.test(word) && !SPREAD.test(word));
  const usual = USUAL_UNITS.find(({ word }) => telling.length === 1 && word.test(telling[0]));
  if (!usual) return "";
  const level = typicalValue(values);
  const lowest = words.some((word) => SPREAD.test(word)) ? 0 : usual.lowest;
  return level >= lowest && level <= usual.highest ? usual.unit : "";
}

/** The median of a sample. */
function typicalValue(values: Float64Array): number {
  const step = Math.ceil(values.length / VALUES_SAMPLED);
  const sample: number[] = [];
  for (let row = 0; row < values.length; row += Number.isNaN(values[row]) ? 1 : step) {
    if (!Number.isNaN(values[row])) sample.push(values[row]);
  }
  return median(sample);
}
