import { expect, it } from "vitest";
import { Recorder } from "../../kernel-lib/src/jupyter/recorder";
import { createMessage } from "../../kernel-lib/src/kernel/wire";

it.each([
  ["a clear b", "b"],
  ["a clear", ""],
  ["a wait", "a"],
  ["a wait b c", "bc"],
])("of %j, the cell keeps %j", (steps, kept) => {
  const outputs: Record<string, unknown>[] = [];
  const record = new Recorder().into(outputs);
  for (const text of steps.split(" ")) {
    if (text.length === 1) record(createMessage("stream", { name: "stdout", text }));
    else record(createMessage("clear_output", { wait: text === "wait" }));
  }
  expect(outputs.map(({ text }) => text).join("")).toBe(kept);
});
