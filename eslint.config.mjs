import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

// Data goes one way: a folder may import those before it in these lists, never those after.
const pureLayers = [
  "support",
  "stats",
  "table",
  "history",
  "demo",
  "detect",
  "topology",
  "incidents",
  "counters",
  "layout",
  "traffic",
  "mapping",
  "optimise",
  "trials",
  "views",
];
const nodeLayers = ["sources", "kernel", "display", "live", "jupyter", "report", "cli"];
const layers = [...pureLayers, ...nodeLayers];

const noNode = {
  regex: `^(node:.*|${builtinModules.join("|")})$`,
  message: "This folder also runs in the browser.",
};
const noTslab = { regex: "^(tslab|@tslab/)", message: "Only kernel/ knows tslab." };
const noLab = { regex: "^@(jupyterlab|lumino)/", message: "Only plugins/ knows JupyterLab." };
const noFolders = (folders) => ({
  regex: `^\\..*/(${folders.join("|")})/`,
  message: "This import goes against the flow of data; see docs/architecture.md.",
});
const restrict = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

const layerRules = layers.map((layer, index) => {
  const later = layers.slice(index + 1);
  const isPure = pureLayers.includes(layer);
  return {
    files: [`kernel-lib/src/${layer}/**`],
    rules: {
      ...restrict(
        ...(later.length > 0 ? [noFolders(later)] : []),
        ...(isPure ? [noNode] : []),
        ...(layer === "kernel" ? [] : [noTslab]),
      ),
      ...(isPure && { "no-restricted-globals": ["error", "process", "Buffer", "require"] }),
    },
  };
});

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
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // `return stop();` reads well in a function that returns nothing.
      "@typescript-eslint/no-confusing-void-expression": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  layerRules,
  {
    files: ["lab-extension/src/{widgets,standalone}/**"],
    rules: restrict(noNode, noLab, noFolders([...nodeLayers, "plugins"])),
  },
  { files: ["lab-extension/src/plugins/**"], rules: restrict(noNode, noFolders(nodeLayers)) },
);
