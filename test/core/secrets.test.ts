import { expect, test } from "vitest";
import { withoutSecrets } from "../../kernel-lib/src/core/secrets";

test.each([
  ["at https://me:p@ss/word@host/a now", "at https://host/a now"],
  ["http://host/a?mail=a@b&token=secret", "http://…"],
  ["curl -H 'Authorization: Bearer secret' x", "curl -H 'Authorization: Bearer …' x"],
  ["Authorization: Basic secret", "Authorization: Basic …"],
  ["host=db password=secret user=me", "host=db password=… user=me"],
  ["PASSWORD='a secret' user=me", "PASSWORD=… user=me"],
  [`to "dbname=a password=secret": no`, `to "dbname=a password=…": no`],
  ["postgres://me:se/cret@db/a", "postgres://db/a"],
])("secrets are taken out of %s", (text, safe) => expect(withoutSecrets(text)).toBe(safe));

test("known secrets go whole, even if one holds another", () => {
  expect(withoutSecrets("bad key abc-def, or abc", ["", "abc", "abc-def"])).toBe("bad key …, or …");
});
