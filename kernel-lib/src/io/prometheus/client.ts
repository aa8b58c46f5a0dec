import { setTimeout as sleep } from "node:timers/promises";
import { FleetlensError, TooMuchError } from "../../core/error";
import { checkValues } from "../../core/options";
import { withoutSecrets } from "../../core/secrets";
import {
  parseAnswer,
  type PrometheusAnswer,
  type PrometheusSeries,
} from "../../network/counters/prometheus-answer";
import { credentialsFrom, serverUrl, variablesOf } from "../http/credentials";
import { explainStatus, requestText, someSeconds, type Request } from "../http/request";

/** Evenly spaced moments, in whole milliseconds. */
export interface Steps {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

export const QUERIES_AT_ONCE = 4;

const PREFIX = "FLEETLENS_PROMETHEUS";
const MOST_STEPS_A_REQUEST = 11_000;
const MOST_MEGABYTES = 400;
/** A range whose answer is larger is asked for in parts, which takes less memory. */
const MEGABYTES_A_PART = 100;
const RETRIES = 4;

/** The query API of Prometheus, which Thanos, Mimir and VictoriaMetrics also serve. */
export class PrometheusClient {
  /** The address without its query string, which may hold a secret. */
  readonly name: string;
  // Private to the language, so that a cell that prints the client does not print the query string.
  readonly #search: string;

  constructor(
    location: string | URL,
    private readonly timeoutSeconds: number = 300,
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
    for await (const answer of this.parts(query, steps, signal)) {
      warnings.push(...answer.warnings);
      for (const { labels, points } of answer.series) {
        const key = JSON.stringify(Object.entries(labels).sort());
        joined.set(key, { labels, points: joined.get(key)?.points.concat(points) ?? points });
      }
    }
    return { series: [...joined.values()], warnings: [...new Set(warnings)] };
  }

  /** The type that exporters declare for a metric. Not every server keeps it. */
  async typeOf(metric: string, signal?: AbortSignal): Promise<string | undefined> {
    const search = `${this.#search ? `${this.#search}&` : "?"}metric=${encodeURIComponent(metric)}`;
    const { status, text } = await this.send(`metadata${search}`, { signal });
    return status === 200 ? /"type"\s*:\s*"(\w+)"/.exec(text)?.[1] : undefined;
  }

  /** Servers do not publish their limits, so a part that is too large is halved until it fits. */
  private async *parts(
    query: string,
    steps: Steps,
    signal?: AbortSignal,
  ): AsyncIterable<PrometheusAnswer> {
    const secondsAt = (index: number): string => String((steps.start + index * steps.step) / 1000);
    for (let first = 0, size = MOST_STEPS_A_REQUEST; first < steps.count;) {
      size = Math.min(size, steps.count - first);
      const [start, end] = [secondsAt(first), secondsAt(first + size - 1)];
      const fields = { query, start, end, step: `${steps.step}ms` };
      try {
        yield await this.ask(
          "query_range",
          fields,
          signal,
          size > 1 ? MEGABYTES_A_PART : undefined,
        );
        first += size;
      } catch (error) {
        if (!(error instanceof TooMuchError) || size === 1) throw error;
        size = Math.ceil(size / 2);
      }
    }
  }

  private async ask(
    endpoint: string,
    fields: Record<string, string>,
    signal?: AbortSignal,
    mostMegabytes?: number,
  ): Promise<PrometheusAnswer> {
    const { name: file } = this;
    const inQuery = [this.#search.slice(1), ...new URLSearchParams(this.#search).values()];
    const { secrets } = credentialsFrom(PREFIX);
    const censor = (text: string): string => withoutSecrets(text, [...secrets, ...inQuery]);
    const form = new URLSearchParams(fields);
    const { status, text } = await this.send(endpoint + this.#search, {
      form,
      signal,
      mostMegabytes,
    });
    const answer = [401, 403, 429].includes(status) ? undefined : parseAnswer(text, file, censor);
    if (answer) return answer;
    throw new FleetlensError(explainRefusal(status, text), { file });
  }

  /** Tries again while the server says that it is asked too often. */
  private async send(
    path: string,
    {
      form,
      signal,
      mostMegabytes = MOST_MEGABYTES,
    }: Pick<Request, "form" | "signal" | "mostMegabytes">,
  ): Promise<{ status: number; text: string }> {
    const { name, timeoutSeconds } = this;
    const tenant = process.env[`${PREFIX}_TENANT`];
    const headers = {
      ...credentialsFrom(PREFIX).headers,
      ...(tenant && { "x-scope-orgid": tenant }),
    };
    const request = { name, headers, form, timeoutSeconds, mostMegabytes, signal };
    for (let tries = 0, waited = 0; ; tries++) {
      const answer = await requestText(new URL(`${name}/api/v1/${path}`), request);
      if (answer.status !== 429 || tries === RETRIES) return answer;
      const asked = answer.retryAfter ?? "";
      const seconds = /^\d+$/.test(asked) ? Number(asked) : 2 ** tries / 2;
      if ((waited += seconds) > timeoutSeconds) return answer;
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}

function explainRefusal(status: number, body: string): string {
  if (status === 200) return "The answer is not one of Prometheus's. Check the address.";
  if (status === 422) return "The server refused the query. Correct it, or ask for fewer series.";
  if (/no org id/i.test(body)) {
    return `The server has several tenants. Name yours in the environment variable ${PREFIX}_TENANT.`;
  }
  const isDenied = status === 401 || status === 403;
  return explainStatus(status) + (isDenied ? ` They come from ${variablesOf(PREFIX)}.` : "");
}
