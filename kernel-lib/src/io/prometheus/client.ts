import { FleetlensError } from "../../core/error";
import { checkValues } from "../../core/options";
import { withoutSecrets } from "../../core/secrets";
import {
  parseAnswer,
  type PrometheusAnswer,
  type PrometheusSeries,
} from "../../network/counters/prometheus-answer";
import { credentialsFrom, serverUrl, variablesOf } from "../http/credentials";
import { explainStatus, requestText, someSeconds } from "../http/request";

/** Evenly spaced moments, in whole milliseconds. */
export interface Steps {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

const PREFIX = "FLEETLENS_PROMETHEUS";
const MOST_STEPS_A_REQUEST = 11_000;
const MOST_MEGABYTES = 400;

/** The query API of Prometheus, which Thanos, Mimir and VictoriaMetrics also serve. */
export class PrometheusClient {
  /** The address without its query string, which may hold a secret. */
  readonly name: string;
  // Private to the language, so that a cell that prints the client does not print the query string.
  readonly #search: string;

  constructor(
    location: string | URL,
    private readonly timeoutSeconds: number = 30,
  ) {
    checkValues({ timeoutSeconds }, { timeoutSeconds: someSeconds });
    const url = serverUrl(location, PREFIX);
    this.name = url.origin + url.pathname.replace(/(?:\/api\/v1(?:\/query(?:_range)?)?)?\/?$/, "");
    this.#search = url.search;
  }

  /** At the server's own time, which need not be ours. */
  instant(query: string, signal?: AbortSignal): Promise<PrometheusAnswer> {
    return this.ask("query", { query }, signal);
  }

  /** Splits the range as the server demands, and joins each series again. */
  async range(query: string, steps: Steps, signal?: AbortSignal): Promise<PrometheusAnswer> {
    const joined = new Map<string, PrometheusSeries>();
    const warnings: string[] = [];
    const secondsAt = (index: number): string => String((steps.start + index * steps.step) / 1000);
    for (let first = 0; first < steps.count; first += MOST_STEPS_A_REQUEST) {
      const end = secondsAt(Math.min(first + MOST_STEPS_A_REQUEST, steps.count) - 1);
      const fields = { query, start: secondsAt(first), end, step: `${steps.step}ms` };
      const answer = await this.ask("query_range", fields, signal);
      warnings.push(...answer.warnings);
      for (const { labels, points } of answer.series) {
        const key = JSON.stringify(Object.entries(labels).sort());
        joined.set(key, { labels, points: joined.get(key)?.points.concat(points) ?? points });
      }
    }
    return { series: [...joined.values()], warnings: [...new Set(warnings)] };
  }

  private async ask(
    endpoint: string,
    fields: Record<string, string>,
    signal?: AbortSignal,
  ): Promise<PrometheusAnswer> {
    const { name: file, timeoutSeconds } = this;
    const inQuery = [this.#search.slice(1), ...new URLSearchParams(this.#search).values()];
    const { headers, secrets } = credentialsFrom(PREFIX);
    const censor = (text: string): string => withoutSecrets(text, [...secrets, ...inQuery]);
    const tenant = process.env[`${PREFIX}_TENANT`];
    const url = new URL(`${file}/api/v1/${endpoint}${this.#search}`);
    const { status, text } = await requestText(url, {
      name: file,
      headers: tenant ? { ...headers, "x-scope-orgid": tenant } : headers,
      form: new URLSearchParams(fields),
      timeoutSeconds,
      mostMegabytes: MOST_MEGABYTES,
      signal,
    });
    const isDenied = status === 401 || status === 403;
    const answer = isDenied ? undefined : parseAnswer(text, file, censor);
    if (answer) return answer;
    const cause =
      status === 200
        ? "The answer is not one of Prometheus's. Check the address."
        : explainStatus(status);
    const hint = isDenied ? ` They come from ${variablesOf(PREFIX)}.` : "";
    throw new FleetlensError(cause + hint, { file });
  }
}
