import { FleetlensError } from "../../core/error";
import { expandHostlist } from "../../core/hostlist";
import { serverUrl } from "../http/credentials";
import { isUrl } from "../http/urls";

/** A hostlist such as `n[01-64]:9100` or a URL, several of those, or an address for each node's name. */
export type Targets = string | readonly string[] | Readonly<Record<string, string>>;

export interface Target {
  readonly url: URL;
  /** What the label `instance` would be in Prometheus. */
  readonly instance: string;
}

export const EXPORTER_PREFIX = "FLEETLENS_EXPORTER";

export function targetsOf(targets: Targets, port: number): Target[] {
  const given: unknown = typeof targets === "string" ? [targets] : targets;
  const entries: [string, unknown][] = Object.entries(given ?? {});
  const found = entries.flatMap(([key, address]) => {
    if (typeof address !== "string") return refuse();
    if (!Array.isArray(given)) return [{ url: urlOf(address, port), instance: key }];
    const urls = expand(address).map((one) => urlOf(one, port));
    return urls.map((url) => ({ url, instance: url.host }));
  });
  if (found.length === 0) refuse();
  // A target that is listed twice must not count twice.
  return [...new Map(found.map((one) => [`${one.instance} ${one.url.href}`, one])).values()];
}

function refuse(): never {
  throw new FleetlensError('Give the exporters as a hostlist such as "n[01-64]", or as URLs.');
}

/** Only a URL's host is expanded, since the rest may hold a secret that an error would quote. */
function expand(address: string): string[] {
  const parts = /^(\w+:\/\/|)([^/?#]*)(.*)$/s.exec(address.trim()) ?? refuse();
  const [, scheme, hosts, rest] = parts;
  const isLiteral = address.includes("@") || /^\[[\da-f]*:/i.test(hosts);
  return isLiteral ? [address] : expandHostlist(hosts).map((host) => scheme + host + rest);
}

function urlOf(address: string, port: number): URL {
  const url = serverUrl(isUrl(address) ? address : `http://${address}`, EXPORTER_PREFIX);
  if (!isUrl(address) && !/^[^/]*:\d+(?:\/|$)/.test(address)) url.port = String(port);
  if (url.pathname === "/") url.pathname = "/metrics";
  return url;
}
