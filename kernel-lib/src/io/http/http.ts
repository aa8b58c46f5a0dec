import { FleetlensError } from "../../core/error";
import { badOption } from "../../core/options";
import { explainFailure } from "./urls";

export interface TextRequest {
  readonly headers: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly form?: URLSearchParams;
  readonly timeoutSeconds: number;
  readonly mostMegabytes: number;
  readonly signal?: AbortSignal;
}

export interface Credentials {
  readonly headers: Record<string, string>;
  /** Blanks out the secrets, which a server may repeat in its messages. */
  readonly censor: (text: string) => string;
}

/** Checks the address of a server whose credentials are in the variables that start with `prefix`. */
export function serverUrl(location: string | URL, prefix: string): URL {
  const url = URL.canParse(String(location)) ? new URL(location) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new FleetlensError(
      "The address must be a URL that starts with http:// or https://. It is not shown, since it may hold a secret.",
    );
  }
  if (url.username || url.password) {
    throw new FleetlensError(
      `A notebook would keep the credentials in this URL. Put them in ${variablesOf(prefix)} instead.`,
      { file: url.origin },
    );
  }
  return url;
}

export function variablesOf(prefix: string): string {
  return `the environment variable ${prefix}_TOKEN, or ${prefix}_USER and ${prefix}_PASSWORD`;
}

export function credentialsFrom(prefix: string, moreSecrets: readonly string[] = []): Credentials {
  const token = process.env[`${prefix}_TOKEN`]?.trim() ?? "";
  const user = process.env[`${prefix}_USER`] ?? "";
  const password = process.env[`${prefix}_PASSWORD`] ?? "";
  if (/[^ -~]/.test(token)) {
    throw new FleetlensError(
      `${prefix}_TOKEN has a line break or a character outside ASCII. Set it again.`,
    );
  }
  const basic = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : "";
  const authorization = token ? `Bearer ${token}` : basic && `Basic ${basic}`;
  const secrets = [token, basic, password, ...moreSecrets].filter((secret) => secret !== "");
  return {
    headers: authorization ? { authorization } : {},
    censor: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), text),
  };
}

export function checkSeconds(name: string, seconds: number): void {
  if (typeof seconds === "number" && seconds >= 0.001 && seconds <= 1e6) return;
  throw badOption(name, seconds, "seconds, from 0.001 to 1,000,000");
}

/** Its errors name no address. It follows no redirect, which could take credentials elsewhere. */
export async function requestText(
  url: URL,
  { headers, form, timeoutSeconds, mostMegabytes, signal }: TextRequest,
): Promise<{ status: number; text: string }> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      method: form ? "POST" : "GET",
      body: form,
      headers,
      redirect: "manual",
      signal: controller.signal,
    });
    return { status: response.status, text: await bodyOf(response, mostMegabytes) };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof FleetlensError) throw error;
    throw new FleetlensError(
      controller.signal.aborted
        ? `There was no whole answer within ${timeoutSeconds} s. Check the server, or raise the option timeoutSeconds.`
        : explainFailure(error),
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

async function bodyOf({ body }: Response, mostMegabytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > mostMegabytes * 1e6) {
      throw new FleetlensError(
        `The answer is past the limit of ${mostMegabytes} MB. Ask for less.`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
