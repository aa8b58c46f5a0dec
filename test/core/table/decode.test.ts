import { expect, test } from "vitest";
import { ChunkDecoder } from "../../../kernel-lib/src/core/table/decode";

function decoded(bytes: Uint8Array, size = bytes.length, encoding?: string) {
  const decoder = new ChunkDecoder("f.csv", encoding);
  let text = "";
  for (let at = 0; at < bytes.length; at += size) {
    text += decoder.decode(bytes.subarray(at, at + size));
  }
  text += decoder.decode();
  return [decoder.encoding, text];
}

const utf16 = (text: string) => Buffer.from(text, "utf16le");
const raw = (text: string) => Buffer.from(text, "latin1");
const rows = "dahu,12,1583020800,95.25\n".repeat(4);

test.each<[string, Uint8Array, string, string]>([
  ["a lone degree sign", Buffer.from("°"), "UTF-8", "°"],
  ["a lone degree sign", raw("\xb0"), "Windows-1252", "°"],
  ["a lone euro sign", raw(`${rows}\x80\n`), "Windows-1252", `${rows}€\n`],
  ["an accent as the last byte", raw(`${rows}\xe9`), "Windows-1252", `${rows}é`],
  ["long characters", Buffer.from(`${rows}é€😀\r\n`), "UTF-8", `${rows}é€😀\n`],
  ["colours and a lost character", Buffer.from("é\x1b[1m\ufffd"), "UTF-8", "é\x1b[1m\ufffd"],
  ["the end mark of DOS", raw("a,\xe9\r\n\x1a"), "Windows-1252", "a,é\n\x1a"],
  ["a mark", utf16("\ufeff😀\r\n"), "UTF-16LE", "😀\n"],
  ["a mark", utf16("\ufeff😀\r\n").swap16(), "UTF-16BE", "😀\n"],
  ["digits and no mark", utf16("0,17\n35,0\n"), "UTF-16LE", "0,17\n35,0\n"],
  ["digits and no mark", utf16("0,17\n35,0\n").swap16(), "UTF-16BE", "0,17\n35,0\n"],
  ["half a last character", utf16("x\n12").subarray(0, -1), "UTF-16LE", "x\n1\ufffd"],
  [
    "half a last character",
    Buffer.from(`é\n${rows}€`).subarray(0, -1),
    "UTF-8",
    `é\n${rows}\ufffd`,
  ],
])("reads %s wherever the chunks end, case %#", (_, bytes, encoding, text) => {
  for (const size of [1, 2, 3, 5, 1000]) expect(decoded(bytes, size)).toEqual([encoding, text]);
});

test("a file is Windows-1252 even where a part of it would be valid UTF-8", () => {
  expect(decoded(raw("\x84wei\xdf\x93\n"))).toEqual(["Windows-1252", "„weiß“\n"]);
  expect(decoded(raw("wei\xdf\x93 \xe9\n"))).toEqual(["Windows-1252", "weiß“ é\n"]);
});

test.each([
  ["UTF-8", Buffer.from("œ\n")],
  ["Windows-1252", raw("\x9c\n")],
])("finds %s after megabytes of ASCII", (encoding, end) => {
  const [found, text] = decoded(Buffer.concat([raw(rows.repeat(30_000)), end]), 1 << 16);
  expect([found, text.length, text.slice(-3)]).toEqual([encoding, 3_000_002, "\nœ\n"]);
});

test.each<[string, Uint8Array, string, string]>([
  ["cp1250", raw("\xb3\xf3d\x9f"), "Windows-1250", "łódź"],
  ["latin1", raw("\xc3\xa9\x80"), "Windows-1252", "Ã©€"],
  ["Shift_JIS", raw(`${rows}\x93\xfa\x96\x7b`), "Shift_JIS", `${rows}日本`],
  ["utf-16", utf16("\ufeffé").swap16(), "UTF-16BE", "é"],
  ["windows-1252", Buffer.from("\ufeffé"), "UTF-8", "é"],
])("the option %s holds, unless there is a byte order mark", (given, bytes, encoding, text) => {
  for (const size of [1, 1000]) expect(decoded(bytes, size, given)).toEqual([encoding, text]);
});

test("names the line that does not fit the option", () => {
  expect(() => decoded(raw(`${rows}a\r\n\xe9,1\n`), 7, "utf8")).toThrow(
    "f.csv, line 6: This line is not valid UTF-8. Save the whole file in one encoding, or name it with the option encoding (--encoding)",
  );
});

test.each([7, 1000])("names the line where a file stops being UTF-8, in chunks of %d", (size) => {
  const mixed = raw(`${rows}\xc3\xa9\n${rows}\xe9\n`);
  expect(() => decoded(mixed, size)).toThrow("line 10: This line is not valid UTF-8");
});

test.each([
  ["\x7fELF\x02\x01\x01\0\0\0\0\0", /binary file.*option encoding/],
  ["n\0\0\0o\0\0\0", /binary file/],
  ["\xff\xfe\0\0n\0\0\0", /UTF-32/],
  ["node,rack\nn\0,a\n", /binary file/],
  ["%PDF-1.7", /PDF document/],
])("refuses %j", (bytes, message) => {
  expect(() => decoded(raw(bytes))).toThrow(message);
});
