import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { checkAnswer, lesson } from "../../../kernel-lib/src";
import { LESSONS } from "../../../kernel-lib/src/views/lesson/course";
import { drawLesson } from "../../../kernel-lib/src/views/lesson/figure";
import { initialValues, snap } from "../../../kernel-lib/src/views/lesson/lesson";
import { drawStill, parsePayload } from "../../../kernel-lib/src/views/registry";
import { projectRoot } from "../../support/shared";
import { surface } from "../../support/small-fleet";
import { ANSWERS } from "./answers";

const folder = path.join(projectRoot, "notebooks/learn");
const notebooks = readdirSync(folder).filter((name) => name.endsWith(".ipynb"));
const sourceOf = (name: string): string =>
  JSON.parse(readFileSync(path.join(folder, name), "utf8"))
    .cells.flatMap((cell) => cell.source)
    .join("");

function printed(name: string, answer?: unknown): string {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  checkAnswer(name, answer as number);
  const text = log.mock.calls.join(" ").replaceAll(/\s+/g, " ");
  log.mockRestore();
  return text;
}

describe.each([...LESSONS])("%s", (name, taught) => {
  test("its exercise accepts the right answer, and has a hint for a wrong one", () => {
    const { right, slip, hint } = ANSWERS[name];
    expect(printed(name, right)).toContain(" Right. ");
    expect(printed(name, slip)).toMatch(new RegExp(`Not yet\\. .*${hint}`));
    expect(printed(name, -12345)).toContain(`Not yet. ${taught.exercise().hint}`);
    expect(printed(name)).toContain(`${taught.exercise().question} Not answered yet.`);
  });

  test("its exercise takes the precision that it asks for, and no less", () => {
    const { question, answer } = taught.exercise();
    const steps = { "one decimal": 0.1, "two decimals": 0.01, "within two": 3 };
    const step = Object.entries(steps).find(([words]) => question.includes(words))?.[1] ?? 1;
    expect(printed(name, answer)).toContain(" Right. ");
    for (const off of [-step, step]) {
      expect(printed(name, ANSWERS[name].right + off)).toContain(" Not yet. ");
    }
  });

  test("no foreseen mistake passes for the answer", () => {
    for (const { answer } of taught.exercise().mistakes) {
      expect(printed(name, answer)).toContain("Not yet.");
    }
  });

  test("it draws finite numbers at every corner of its controls", () => {
    let corners = [{}];
    for (const [key, control] of Object.entries(taught.controls)) {
      const { min, max, initial } = control;
      expect([min, initial, max].map((value) => snap(control, value))).toEqual([min, initial, max]);
      corners = corners.flatMap((corner) => [min, max].map((end) => ({ ...corner, [key]: end })));
    }
    for (const values of corners) {
      const { spec, description } = drawLesson(taught, values, surface);
      const text = JSON.stringify(spec, (_, value) =>
        typeof value === "number" ? `${value}` : value,
      );
      expect(
        `${description} ${text}`.match(/(NaN|Infinity|undefined).{0,80}/)?.[0],
      ).toBeUndefined();
    }
  });

  test("its still picture repeats itself, and is labelled if it simulates", () => {
    const still = drawStill(parsePayload(lesson(name).payload), surface);
    expect(still.spec).toEqual(drawLesson(taught, initialValues(taught), surface).spec);
    expect(JSON.stringify(still.spec).includes("Synthetic data")).toBe(taught.synthetic);
  });

  test("its notebook shows it and asks its exercise, and the index links there", () => {
    const file = notebooks.find((file) => sourceOf(file).includes(`lesson("${name}")`));
    expect(sourceOf(file)).toContain(`checkAnswer("${name}", `);
    expect(sourceOf("0-start-here.ipynb")).toContain(`(${file})`);
  });
});

test("the notebooks' links to each other lead somewhere", () => {
  const links = notebooks.flatMap((name) => [...sourceOf(name).matchAll(/\]\(([^/)]+)\)/g)]);
  expect(notebooks).toEqual(expect.arrayContaining(links.map(([, target]) => target)));
});

test("11 is close to 10.48, but is not its nearest whole number", () => {
  expect(printed("why-f", 11)).toContain("Not yet. That is close");
  expect(printed("why-f", 10.5)).toContain(" Right. ");
});

test("an answer that is no number, and a name that is no lesson, are explained", () => {
  for (const answer of ["66.2", NaN, [66.2]]) {
    expect(printed("too-hot", answer)).toContain("one finite number");
  }
  expect(() => lesson("too hot")).toThrow(/no lesson "too hot".*are: "too-hot"/);
  expect(() => checkAnswer("constructor", 1)).toThrow(/no lesson "constructor"/);
});

test("a lesson saved in format 1 opens, with the method's worked example", () => {
  // Users' notebooks hold outputs like this. The file is never regenerated.
  const [saved] = JSON.parse(
    readFileSync(path.join(__dirname, "../fixtures/lesson-v1.json"), "utf8"),
  );
  expect(drawStill(parsePayload(saved), surface).description).toMatch(
    /L: 0\.049 · Score: \+3\.02 · .* 3\.89 σ · .* 52\.3 °C to 77\.1 °C · Verdict: normal/,
  );
});
