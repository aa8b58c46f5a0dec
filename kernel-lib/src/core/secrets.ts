/**
 * Text from someone else's code, without the credentials and queries of its URLs, its tokens, the
 * password of a connection string, and any secrets that are `known`.
 */
export function withoutSecrets(text: string, known: readonly string[] = []): string {
  // The longest goes first, since a secret may hold another.
  return known
    .filter((secret) => secret !== "")
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "…"), text)
    .replace(/(?<=:\/\/)\S+/g, (rest) => {
      const [query, at] = [rest.search(/[?#]/), rest.lastIndexOf("@")];
      // Either a password holds a "?" or a query holds an "@", so no part is known to be safe.
      if (query >= 0 && query < at) return "…";
      return rest.slice(at + 1, query < 0 ? undefined : query);
    })
    .replace(/\b(Bearer|Authorization: *(?!Bearer)\w+) +[^\s"']+/gi, "$1 …")
    .replace(/(?<=password=)(?:'[^']*'|"[^"]*"|[^\s"']+)/gi, "…");
}
