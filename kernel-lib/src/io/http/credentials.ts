import { FleetlensError } from "../../core/error";

export interface Credentials {
  readonly headers: Record<string, string>;
  /** What a server may repeat in its messages, for `withoutSecrets` to take out. */
  readonly secrets: readonly string[];
}

/** A token goes before a user and a password. */
export function credentials(given: {
  token?: string;
  user?: string;
  password?: string;
}): Credentials {
  const { token = "", user = "", password = "" } = given;
  const basic = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : "";
  const authorization = token ? `Bearer ${token}` : basic && `Basic ${basic}`;
  return { headers: authorization ? { authorization } : {}, secrets: [token, basic, password] };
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

export function credentialsFrom(prefix: string): Credentials {
  const [token, user, password] = ["TOKEN", "USER", "PASSWORD"].map(
    (name) => process.env[`${prefix}_${name}`] ?? "",
  );
  if (/[^ -~]/.test(token.trim())) {
    throw new FleetlensError(
      `${prefix}_TOKEN has a line break or a character outside ASCII. Set it again.`,
    );
  }
  return credentials({ token: token.trim(), user, password });
}
