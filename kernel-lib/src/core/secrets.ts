/** Text from someone else's code, without the credentials and queries of its URLs, or its tokens. */
export function withoutSecrets(text: string): string {
  return text
    .replace(/(?<=:\/\/)\S+/g, (rest) => {
      const [query, at] = [rest.search(/[?#]/), rest.lastIndexOf("@")];
      // Either a password holds a "?" or a query holds an "@", so no part is known to be safe.
      if (query >= 0 && query < at) return "…";
      return rest.slice(at + 1, query < 0 ? undefined : query);
    })
    .replace(/\b(Bearer|Authorization: *(?!Bearer)\w+) +[^\s"']+/gi, "$1 …");
}
