import { setMaxListeners } from "node:events";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import { checkOptions, wholeFrom } from "../../core/options";
import { withoutSecrets } from "../../core/secrets";
import { expositionReader } from "../../network/counters/exposition";
import { locator } from "../../network/counters/labelled-readings";
import { METRIC_OPTIONS, type MetricOptions } from "../../network/counters/metrics";
import { someOf } from "../../network/counters/notes";
import type { CounterSource, Reading } from "../../network/counters/source";
import { credentialsFrom } from "../http/credentials";
import { explainStatus, requestText, someSeconds } from "../http/request";
import { EXPORTER_PREFIX, targetsOf, type Target, type Targets } from "./exporters-targets";

export interface ExportersOptions extends MetricOptions {
  /** For targets that name none. Default: 9100. */
  readonly port?: number;
  /** How many targets are asked at once. Default: 32. */
  readonly concurrency?: number;
  /** For each target. Default: 3. */
  readonly timeoutSeconds?: number;
}

interface Scrape {
  readonly target: Target;
  readonly readings: readonly Reading[];
  readonly cause?: string;
}

const MOST_MEGABYTES = 32;

/** Counters straight from exporters, for a site with no Prometheus. */
export function exporters(targets: Targets, options: ExportersOptions = {}): CounterSource {
  const rules = {
    port: wholeFrom(1, 65535),
    concurrency: wholeFrom(1),
    timeoutSeconds: someSeconds,
  };
  checkOptions(options, rules, METRIC_OPTIONS);
  const { port = 9100, concurrency = 32, timeoutSeconds = 3 } = options;
  const all = targetsOf(targets, port);
  const readPage = expositionReader(options);
  const locate = locator(options);
  const nodesOfTarget = new Map<Target, string[]>();
  /** The dead, with their causes, in the order of their next turns. */
  const dead = new Map<Target, string>();

  async function scrape(target: Target, signal: AbortSignal): Promise<Scrape> {
    const { headers, secrets } = credentialsFrom(EXPORTER_PREFIX);
    try {
      const request = { headers, timeoutSeconds, mostMegabytes: MOST_MEGABYTES, signal };
      const { status, text } = await requestText(target.url, request);
      const time = Date.now();
      if (status !== 200) throw new FleetlensError(explainStatus(status));
      const readings = readPage(text, target.instance).map((reading) => ({
        ...reading,
        time: reading.time ?? time,
      }));
      return { target, readings };
    } catch (error) {
      if (!(error instanceof FleetlensError)) throw error;
      return { target, readings: [], cause: withoutSecrets(error.message, secrets) };
    }
  }

  function remember({ target, readings, cause }: Scrape): void {
    dead.delete(target);
    if (cause !== undefined) dead.set(target, cause);
    else if (readings.length > 0) {
      nodesOfTarget.set(target, [...new Set(readings.map(({ node }) => node))]);
    }
  }

  const nodesOf = (target: Target): string[] =>
    nodesOfTarget.get(target) ?? [locate({ instance: target.instance })?.node ?? []].flat();

  return {
    name: countOf(all.length, "exporter"),
    async read(signal) {
      setMaxListeners(concurrency + 10, signal);
      // The dead take turns, so that a rack that hangs costs one time-out a round and no more.
      const retried = [...dead.keys()].slice(0, concurrency);
      const due = [...all.filter((target) => !dead.has(target)), ...retried];
      const ask = async (target: Target): Promise<Scrape> => {
        const result = await scrape(target, signal);
        remember(result);
        return result;
      };
      const { default: pMap } = await import("p-map");
      const scrapes = await pMap(due, ask, { concurrency });
      const empty = scrapes.filter(({ readings, cause }) => readings.length === 0 && !cause);
      const names = someOf(empty.map(({ target }) => target.instance));
      return {
        time: Date.now(),
        readings: scrapes.flatMap(({ readings }) => readings),
        down: [...dead].flatMap(([target, cause]) =>
          nodesOf(target).map((node) => ({ node, cause })),
        ),
        notes: names ? [`None of the chosen metrics is offered by ${names}.`] : [],
      };
    },
  };
}
