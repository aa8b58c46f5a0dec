import { STATUS_CODES } from "node:http";
import { FleetlensError, TooMuchError } from "../../core/error";
import { aNumber, theOption, type Rule } from "../../core/options";

export interface Request {
  /** For messages: the address without its secrets. */
  readonly name?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly form?: URLSearchParams;
  /** Makes it a POST too. */
  readonly json?: object;
  readonly method?: "DELETE";
  /** Off by default, since a redirect could take a form or a tenant's name elsewhere. */
  readonly followsRedirects?: boolean;
  readonly timeoutSeconds: number;
  /** For a caller whose users cannot set the timeout. */
  readonly remedyForLate?: string;
  readonly mostMegabytes?: number;
  readonly signal?: AbortSignal;
}

export const someSeconds: Rule = aNumber(
  "seconds, from 0.001 to 1,000,000",
  (seconds) => seconds >= 0.001 && seconds <= 1e6,
);

/** Yields the body of an answer. `onStatus` is called first, and may throw to refuse it. */
export async function* request(
  url: string | URL,
  options: Request,
  onStatus: (status: number, headers: Headers) => void,
): AsyncIterable<Uint8Array> {
  const { name: file, headers, form, timeoutSeconds, mostMegabytes = Infinity, signal } = options;
  const {
    json,
    remedyForLate = `Check the server, or allow more with ${theOption("timeoutSeconds")}.`,
  } = options;
  signal?.throwIfAborted();
  // On Node 20, `AbortSignal.any` would leak a little with each poll of a long-lived signal.
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000).unref();
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      method: options.method ?? ((form ?? json) ? "POST" : "GET"),
      body: json ? JSON.stringify(json) : form,
      headers: json ? { ...headers, "content-type": "application/json" } : headers,
      redirect: options.followsRedirects ? "follow" : "manual",
      signal: stop.signal,
    });
    const { status, body } = response;
    onStatus(status, response.headers);
    let size = 0;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > mostMegabytes * 1e6) {
        const cause = `The answer is past the limit of ${mostMegabytes} MB. Ask for less.`;
        throw new TooMuchError(cause, { file });
      }
      yield chunk;
    }
  } catch (error) {
    const isLate = stop.signal.aborted;
    // This frees the connection of an answer that was refused unread.
    abort();
    signal?.throwIfAborted();
    if (error instanceof FleetlensError) throw error;
    const cause = isLate
      ? `There was no whole answer within ${timeoutSeconds} s. ${remedyForLate}`
      : explainFailure(error);
    throw new FleetlensError(cause, { file });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** The whole answer, whatever its status. */
export async function requestText(
  url: string | URL,
  options: Request,
): Promise<{ status: number; retryAfter?: string; text: string }> {
  let start: { status: number; retryAfter?: string } = { status: 0 };
  const onStatus = (status: number, headers: Headers): void => {
    start = { status, retryAfter: headers.get("retry-after") ?? undefined };
  };
  const chunks: Uint8Array[] = [];
  for await (const chunk of request(url, options, onStatus)) chunks.push(chunk);
  return { ...start, text: Buffer.concat(chunks).toString() };
}

export function explainStatus(status: number): string {
  const isDenied = status === 401 || status === 403;
  const remedy =
    status >= 500 || status === 429
      ? "Try again later"
      : `Check the ${isDenied ? "credentials" : "address"}`;
  return `The server answered ${status} (${STATUS_CODES[status] ?? "unknown status"}). ${remedy}.`;
}

const FAILURES = new Map([
  ["ENOTFOUND", "The host's name is not known. Check the address."],
  ["EAI_AGAIN", "The host's name could not be looked up. Check the address and the network."],
  ["ECONNREFUSED", "The connection was refused. Check the port, and that the server runs."],
  ["ECONNRESET", "The connection broke before the end of the answer. Try again."],
  ["UND_ERR_SOCKET", "The connection broke before the end of the answer. Try again."],
]);

/** This goes by the error's code alone, since its message may quote the whole URL. */
function explainFailure(error: unknown): string {
  const code = (error as { cause?: { code?: string } }).cause?.code ?? "no reason given";
  if (/CERT|SIGNATURE/.test(code)) {
    return `The server's certificate is not trusted (${code}). Name your site's authority in NODE_EXTRA_CA_CERTS.`;
  }
  return FAILURES.get(code) ?? `The request failed (${code}). Check the address and the network.`;
}
