import { expect, test } from "vitest";
import { createProgram } from "../../kernel-lib/src/cli/program";
import { releasedJson } from "./released";

const commands = releasedJson("flags.json");

function commandNamed(name: string) {
  const program = createProgram();
  const command = [program, ...program.commands].find((one) =>
    [one.name(), ...one.aliases()].includes(name),
  );
  expect(command, name).toBeDefined();
  return command;
}

test.each(Object.keys(commands))("%s takes the same arguments, and needs no more", (name) => {
  const before = commands[name].arguments;
  const now = commandNamed(name).registeredArguments;
  expect(now.length).toBeGreaterThanOrEqual(before.length);
  now.forEach(({ required, variadic }, index) => {
    if (!before[index]?.required) expect(required).toBe(false);
    if (before[index]?.variadic) expect(variadic).toBe(true);
  });
});

test.each(Object.keys(commands))("%s takes the same flags, and needs no more", (name) => {
  const { flags } = commands[name];
  const { options } = commandNamed(name);
  for (const flag of flags) {
    // Commander keeps the first of two long names as `short`.
    const now = options.find(({ long, short }) => [long, short].includes(flag.long));
    expect(now, flag.long).toBeDefined();
    expect(now.required || now.optional, flag.long).toBe(flag.takesValue);
    expect(now.variadic, flag.long).toBe(flag.variadic ?? false);
    if (flag.short) expect(now.short, flag.long).toBe(flag.short);
    if ("default" in flag) expect(now.defaultValue, flag.long).toEqual(flag.default);
    if (now.argChoices) {
      expect(flag.choices, `${flag.long} took any value`).toBeDefined();
      expect(now.argChoices, flag.long).toEqual(expect.arrayContaining(flag.choices));
    }
  }
  const needed = flags.filter(({ mandatory }) => mandatory).map(({ long }) => long);
  const newlyNeeded = options.filter(
    ({ mandatory, long, short }) => mandatory && !needed.includes(long) && !needed.includes(short),
  );
  expect(newlyNeeded.map(({ long }) => long)).toEqual([]);
});
