import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { fingerprint } from "./scripts/fingerprint.mjs";
import { layers, pureFiles } from "./scripts/layers.mjs";
import { fromRoot } from "./scripts/shell.mjs";

// What the verdict on a source file depends on, besides its own text: the types and the imports of
// the others. ESLint's cache knows nothing of that, but drops a result whose settings have changed.
const CONTEXT = [
  "kernel-lib/src",
  "kernel-lib/tsconfig.json",
  "lab-extension/src",
  "lab-extension/tsconfig.json",
  "lab-extension/package.json",
  "tsconfig.base.json",
  "scripts/layers.mjs",
];
const stampOf = (places) => fingerprint(places.map((place) => fromRoot(place)));

export default defineConfig(
  { ignores: ["**/dist/", "lab-extension/lib/", ".cache/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    settings: { packages: stampOf(["package.json", "package-lock.json"]) },
    rules: { eqeqeq: "error" },
  },
  {
    files: ["test/**/*.{ts,mts}", "*.mts"],
    extends: [tseslint.configs.recommended],
  },
  {
    files: ["kernel-lib/src/**/*.ts", "lab-extension/src/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    settings: { context: stampOf(CONTEXT) },
    plugins: { fleetlens: { rules: { layers } } },
    rules: {
      "fleetlens/layers": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // `return stop();` reads well in a function that returns nothing.
      "@typescript-eslint/no-confusing-void-expression": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["kernel-lib/src/cli/**"],
    ignores: ["kernel-lib/src/cli/write-out.ts"],
    rules: {
      // These lose what a full disk does not take, and say nothing.
      "no-console": ["error", { allow: ["error"] }],
      "no-restricted-properties": [
        "error",
        { object: "process", property: "stdout", message: "Use writeOut." },
      ],
    },
  },
  {
    files: [...pureFiles, "lab-extension/src/**"],
    rules: { "no-restricted-globals": ["error", "process", "Buffer", "require"] },
  },
);
