import fc from "fast-check";
import { expect, test } from "vitest";
import { compressHostlist, expandHostlist } from "../../../kernel-lib/src/core/hostlist";
import { chatMessage } from "../../../kernel-lib/src/core/telling/chat";
import { itemsOf } from "../../../kernel-lib/src/fleet/outlets/news";

test("a compressed hostlist expands to exactly its names", () => {
  const parts = [
    fc.constantFrom("", "n", "r1n", "a.b-"),
    fc.constantFrom("", "0", "00"),
    fc.constantFrom("0", "1", "8", "9", "10", "11", "99", "100", "1234567890123456789", "x"),
    fc.constantFrom("", "", "-ib"),
  ];
  const name = fc.tuple(...parts).map((all) => all.join(""));
  const property = fc.property(fc.array(name, { size: "medium" }), (names) => {
    expect(expandHostlist(compressHostlist(names)).sort()).toEqual([...new Set(names)].sort());
  });
  fc.assert(property, { seed: 1 });
  expect(compressHostlist(["n10", "n08", "n09", "n12", "login"])).toBe("login,n[08-10,12]");
});

const silence = (node) => ({
  alert: node,
  time: new Date(0),
  type: "opened",
  severity: "fault",
  kind: "silent",
  cluster: "c",
  nodes: [node],
  metrics: [],
});
const messageOf = (events) => chatMessage("title", { items: itemsOf(events, []), notes: [] });

test("a name in a chat message can neither mention, link nor leave its code block", () => {
  const { text } = messageOf([silence("<!channel> @here\n``` <http://a|b> &")]);
  const [, open, line, close] = text.split("\n");
  expect([open, close]).toEqual(["```", "```"]);
  expect(line).not.toMatch(/[<>]|@\w|``/);
  expect(line).toContain("&lt;!channel&gt;");
});

test("much news takes several chat messages, with each alert in one of them", () => {
  const nodes = Array.from({ length: 200 }, (_, at) => `n${at}`);
  const texts = [];
  for (let events = nodes.map(silence); events.length > 0;) {
    const { text, rest } = messageOf(events);
    texts.push(text);
    events = rest.items.flatMap((item) => item.events);
  }
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThan(4000);
  expect(texts.join().match(/(?<=node )n\d+/g)).toEqual(nodes);
});
