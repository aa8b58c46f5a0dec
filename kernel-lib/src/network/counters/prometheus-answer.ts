import * as v from "valibot";
import { FleetlensError, TooMuchError } from "../../core/error";
import type { TextFile } from "../topology/formats/text-file";
import { parseExact } from "./exact";
import type { Labels } from "./metrics";

export interface PrometheusSeries {
  readonly labels: Labels;
  /** Milliseconds since 1970, and the value then. */
  readonly points: readonly (readonly [time: number, value: number])[];
}

export interface PrometheusAnswer {
  readonly series: readonly PrometheusSeries[];
  readonly warnings: readonly string[];
}

const LONGEST_MESSAGE = 400;

const Point = v.tuple([v.pipe(v.number(), v.minValue(0), v.maxValue(8e12)), v.string()]);
const Failure = v.object({
  status: v.literal("error"),
  errorType: v.optional(v.string(), "error"),
  error: v.optional(v.string(), "no reason given"),
});
const Success = v.object({
  status: v.literal("success"),
  data: v.object({ resultType: v.string(), result: v.unknown() }),
  warnings: v.nullish(v.array(v.string()), []),
  isPartial: v.nullish(v.boolean()),
});
const Result = v.nullish(
  v.array(
    v.object({
      metric: v.optional(v.record(v.string(), v.string()), {}),
      value: v.optional(Point),
      values: v.optional(v.array(Point), []),
    }),
  ),
  [],
);

const REMEDIES = new Map([
  ["bad_data", "Correct the query."],
  ["execution", "Correct the query, or ask for fewer series."],
  // VictoriaMetrics gives the status as the type.
  ["400", "Correct the query."],
  ["422", "Correct the query, or ask for fewer series."],
  ["timeout", "Ask for fewer series or a shorter range."],
]);

/** How Prometheus, Thanos, Mimir and VictoriaMetrics say that a shorter range would do. */
const TOO_MUCH =
  /too many (?:samples|points)|maximum resolution|-search\.max(?:Points|Samples)|(?:samples|chunks) limit|maximum number of chunks|time range exceeds/i;

const PARTIAL =
  "The server's answer is partial, as some of its storage did not reply. Series may be missing.";

export const isSavedAnswer = (text: string): boolean => text.trimStart().startsWith("{");

export function readSavedAnswer({ name: file, text }: TextFile): PrometheusAnswer {
  const answer = parseAnswer(text, file);
  if (answer) return answer;
  const cause = "This is not a whole answer of Prometheus's query API. Save it again.";
  throw new FleetlensError(cause, { file });
}

/**
 * Reads the body of an answer to `query` or `query_range`; undefined if it is not one. `censor`
 * sees every sentence of the server's before it is shown.
 */
export function parseAnswer(
  text: string,
  file: string,
  censor: (sentence: string) => string = (sentence) => sentence,
): PrometheusAnswer | undefined {
  const shown = (sentence: string): string =>
    censor(sentence)
      .replace(/\p{Cc}+/gu, " ")
      .slice(0, LONGEST_MESSAGE)
      .replace(/\.$/, "");
  const body = parseJson(text);
  const failure = v.safeParse(Failure, body);
  if (failure.success) {
    const { errorType, error } = failure.output;
    const remedy = REMEDIES.get(errorType) ?? "Try again later.";
    const cause = `Prometheus refused the query (${shown(errorType)}): ${shown(error)}.`;
    if (TOO_MUCH.test(error)) throw new TooMuchError(`${cause} Ask for fewer series.`, { file });
    throw new FleetlensError(`${cause} ${remedy}`, { file });
  }
  const success = v.safeParse(Success, body);
  if (!success.success) return undefined;
  const { data, warnings, isPartial } = success.output;
  if (data.resultType === "scalar" || data.resultType === "string") {
    const cause = `The query gives a ${data.resultType}. Write one that gives a series for each node.`;
    throw new FleetlensError(cause, { file });
  }
  const result = v.safeParse(Result, data.result, { abortEarly: true });
  if (!result.success) return undefined;
  return {
    series: result.output.map(({ metric, value, values }) => ({
      labels: metric,
      points: (value ? [value] : values).map(([seconds, number]) => [
        Math.round(seconds * 1000),
        Number(parseExact(number)),
      ]),
    })),
    warnings: [
      ...(isPartial ? [PARTIAL] : []),
      ...warnings.map((warning) => `Prometheus warns: ${shown(warning)}.`),
    ],
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
