import { once } from "node:events";
import { FleetlensError, messageOf } from "../../core/error";
import { formatNumber } from "../../core/format";
import { withoutSecrets } from "../../core/secrets";
import { firstValues, type KnobValues } from "../../tuning/trials/knobs";
import type { KnobSettings } from "./options";

const LONGEST_MESSAGE = 2000;

/** An `apply` that was aborted may have stopped early, whether it then returned or threw. */
export type Outcome = "applied" | "failed" | "aborted";

/** Calls the notebook's `apply`, and knows the values that it last took. */
export class Application {
  values: KnobValues;
  /** True until `apply` returns, even after it has been given up on. */
  isBusy = false;

  /** `onReturn` is called whenever `apply` returns or throws, however late. */
  constructor(
    private readonly settings: KnobSettings,
    private readonly onReturn: (outcome: Outcome) => void,
  ) {
    this.values = Object.freeze(firstValues(settings.knobs));
  }

  /** Rejects with a message that is fit to save in a notebook. */
  async apply(values: KnobValues, ending: AbortSignal): Promise<void> {
    const { applyTimeoutSeconds: seconds } = this.settings;
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, seconds * 1000);
    ending.addEventListener("abort", abort);
    try {
      const givenUp = once(call.signal, "abort").then(() => Promise.reject(new Error()));
      await Promise.race([givenUp, this.call(values, call.signal)]);
    } catch (error) {
      if (!call.signal.aborted) throw new FleetlensError(`apply failed: ${describe(error)}`);
      throw new FleetlensError(
        ending.aborted
          ? "The stream ended before apply returned. It may have made all, some or none of the change."
          : `apply did not return within ${formatNumber(seconds)} s, and may have made all, some or none of the change. Apply settings again to be sure of them. If it needs longer, raise applyTimeoutSeconds.`,
      );
    } finally {
      clearTimeout(timer);
      ending.removeEventListener("abort", abort);
    }
  }

  private async call(values: KnobValues, signal: AbortSignal): Promise<void> {
    this.isBusy = true;
    let outcome: Outcome = "failed";
    try {
      await this.settings.apply({ ...values }, signal);
      signal.throwIfAborted();
      this.values = values;
      outcome = "applied";
    } finally {
      this.isBusy = false;
      this.onReturn(signal.aborted ? "aborted" : outcome);
    }
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
function describe(error: unknown): string {
  const { message, cause } = Object(error) as { message?: unknown; cause?: unknown };
  const own = withoutSecrets(typeof message === "string" ? message : messageOf(error)).trim();
  const reason = cause === undefined ? "" : withoutSecrets(messageOf(cause));
  const text = reason ? `${own} (${reason})` : own;
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
}
