import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { layers, pureFiles } from "./scripts/layers.mjs";

export default defineConfig(
  { ignores: ["**/dist/", "lab-extension/lib/", ".cache/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error" } },
  {
    files: ["test/**/*.{ts,mts}", "*.mts"],
    extends: [tseslint.configs.recommended],
  },
  {
    files: ["kernel-lib/src/**/*.ts", "lab-extension/src/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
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
    files: pureFiles,
    rules: { "no-restricted-globals": ["error", "process", "Buffer", "require"] },
  },
);
