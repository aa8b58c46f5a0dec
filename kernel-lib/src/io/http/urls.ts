import { STATUS_CODES } from "node:http";
import { unescape } from "node:querystring";
import { FleetlensError } from "../../core/error";
import { theOption } from "../../core/options";
import type { ByteSource } from "../files/files";

/** True for any scheme but `file:`. */
export function isUrl(location: string | URL): boolean {
  return /^\s*(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(String(location));
}

/** The source's name leaves out the credentials and the query, which may hold secrets. */
export function openUrl(location: string | URL, timeoutSeconds: number): ByteSource {
  if (!URL.canParse(String(location))) {
    throw new FleetlensError("A URL is not valid. It is not shown, since it may hold a secret.");
  }
  const url = new URL(location);
  const name = `${url.protocol}//${url.host}${url.pathname}`;
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new FleetlensError("Only http and https URLs can be read. Download the file first.", {
      file: name,
    });
  }
  return { name, chunks: download(url, name, timeoutSeconds) };
}

async function* download(url: URL, file: string, seconds: number): AsyncIterable<Uint8Array> {
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  // `fetch` refuses credentials in a URL, and drops this header on a redirect to another host.
  const credentials = Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64");
  const headers =
    url.username || url.password ? { authorization: `Basic ${credentials}` } : undefined;
  try {
    const response = await fetch(file + url.search, { signal, headers });
    if (!response.ok) {
      await response.body?.cancel();
      throw new FleetlensError(explainStatus(response.status), { file });
    }
    if (response.body) yield* response.body;
  } catch (error) {
    if (error instanceof FleetlensError) throw error;
    const cause = signal.aborted
      ? `The download took longer than ${seconds} s. Allow more with ${theOption("timeoutSeconds")}.`
      : explainFailure(error);
    throw new FleetlensError(cause, { file });
  }
}

export function explainStatus(status: number): string {
  const isDenied = status === 401 || status === 403;
  const remedy =
    status >= 500 ? "Try again later" : `Check the ${isDenied ? "credentials" : "address"}`;
  return `The server answered ${status} (${STATUS_CODES[status] ?? "unknown status"}). ${remedy}.`;
}

const FAILURES = new Map([
  ["ENOTFOUND", "The host's name is not known. Check the address."],
  ["EAI_AGAIN", "The host's name could not be looked up. Check the address and the network."],
  ["ECONNREFUSED", "The connection was refused. Check the port, and that the server runs."],
  ["ECONNRESET", "The connection broke before the end of the file. Try again."],
  ["UND_ERR_SOCKET", "The connection broke before the end of the file. Try again."],
]);

/** Goes by the error's code alone, since its message may quote the whole URL. */
export function explainFailure(error: unknown): string {
  const code = (error as { cause?: { code?: string } }).cause?.code ?? "no reason given";
  if (/CERT|SIGNATURE/.test(code)) {
    return `The server's certificate is not trusted (${code}). Name your site's authority in NODE_EXTRA_CA_CERTS.`;
  }
  return FAILURES.get(code) ?? `The download failed (${code}). Check the address and the network.`;
}
