import { Linter } from "eslint";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";
import { layers } from "../scripts/layers.mjs";
import { projectRoot } from "./support/shared";

const config = {
  files: ["**/*.ts"],
  languageOptions: { parser: tseslint.parser },
  plugins: { fleetlens: { rules: { layers } } },
  rules: { "fleetlens/layers": "error" },
};
const lint = (file, code) =>
  new Linter({ cwd: projectRoot })
    .verify(code, config, `${projectRoot}/${file}`)
    .map(({ message }) => message);

const FLEET = "kernel-lib/src/fleet/detect/new.ts";
const WIDGET = "lab-extension/src/widgets/chart/new.ts";

test.each([
  'import { torus } from "../../network/topology/generators";',
  'import type { Topology } from "../../network/topology/topology";',
  'export { torus } from "../../network/topology/generators";',
  'export * from "../../network/topology/generators";',
  'await import("../../network/topology/generators.js");',
  "await import(`../../network/${name}.js`);",
  'type T = import("../../network/topology/topology").Topology;',
  'require("../../core/../network/topology/generators");',
  'import generators = require("../../network/topology/generators");',
])("fleet/ cannot reach network/ by %s", (code) => {
  expect(lint(FLEET, code)).toEqual(["fleet/ may not import network."]);
});

test.each([
  ["kernel-lib/src/network/layout/new.ts", "../../fleet/history/history", /not import fleet/],
  [FLEET, "execa", /not import node/],
  [FLEET, "fleetlens", /not import its own package/],
  [WIDGET, "fleetlens/kernel-lib/dist/core/error", /not import its own package/],
  ["kernel-lib/src/views/chart/new.ts", "../registry", /registry imports every kind/],
  [FLEET, "fs", /not import node/],
  [FLEET, "../../index", /not import \./],
  ["kernel-lib/src/io/new.ts", "tslab/dist/jupyter", /not import tslab/],
  ["kernel-lib/src/views/shared/new.ts", "../chart/spec", /would form a cycle/],
  ["kernel-lib/src/views/network/new.ts", "../tuning/kind", /would form a cycle/],
  ["kernel-lib/src/alarms/new.ts", "../core/error", /no place among the layers/],
  [WIDGET, "../../../../kernel-lib/src/core/error", /not import kernel-lib\/src\/core/],
  [WIDGET, "../../../../kernel-lib/src", /not import kernel-lib/],
  [WIDGET, "@jupyterlab/apputils", /not import jupyterlab/],
  [WIDGET, "../../plugins/theme", /not import plugins/],
])("%s may not import %s", (file, specifier, message) => {
  expect(lint(file, `import "${specifier}";`)).toEqual([expect.stringMatching(message)]);
});

test("a computed path is refused, as it could lead anywhere", () => {
  expect(lint(FLEET, "await import(name);")).toEqual([expect.stringMatching(/Write out/)]);
});

test.each([
  [FLEET, "../../core/error"],
  [FLEET, "../history/history"],
  ["kernel-lib/src/diagnose/new.ts", "../network/topology/topology"],
  ["kernel-lib/src/views/tuning/new.ts", "../network/kind"],
  [WIDGET, "../../../../kernel-lib/src/browser"],
])("%s may import %s", (file, specifier) => {
  expect(lint(file, `import "${specifier}";`)).toEqual([]);
});
