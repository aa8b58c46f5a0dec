// An ESLint rule that holds the layout of docs/contributing/architecture.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { fromRoot, root } from "./shell.mjs";

const LIBRARY = "kernel-lib/src";
const EXTENSION = "lab-extension/src";

const SUBJECTS = ["core", "fleet", "network", "tuning", "diagnose"];
const PURE = [...SUBJECTS, "views"];
const NODE = ["io", "kernel", "notebook", "jupyter", "report"];

/** The packages that run in a browser too. Any other counts as Node's. */
const PURE_PACKAGES =
  /^(@date-fns\/tz|@exodus\/bytes|d3-[\w-]+|encoding-japanese|fastest-levenshtein|fflate|flatqueue|jstat|read-excel-file\/universal|three|uint8arraylist|valibot|vega|vega-embed|vega-lite|yaml)(\/|$)/;

/** What each folder may import besides itself. "." is the files at the top of a source tree. */
const LAYERS = {
  [LIBRARY]: {
    core: [],
    fleet: ["core"],
    network: ["core"],
    tuning: ["core", "network"],
    diagnose: ["core", "fleet", "network", "tuning"],
    views: SUBJECTS,
    browser: PURE,
    io: [...PURE, "node"],
    kernel: ["core", "node", "tslab"],
    notebook: [...PURE, "io", "kernel", "node"],
    jupyter: ["core", "io", "kernel", "node"],
    report: [...PURE, ...NODE, "node"],
    cli: [...PURE, ...NODE, "node"],
    ".": [...PURE, ...NODE],
  },
  [EXTENSION]: {
    widgets: ["browser"],
    standalone: ["browser", "widgets"],
    plugins: ["browser", "widgets", "notebooks", "jupyterlab"],
    ".": ["browser", "plugins", "jupyterlab"],
  },
};

/** For the rule against Node's globals. */
export const pureFiles = [...PURE, "browser"].map((folder) => `${LIBRARY}/${folder}/**`);

/** A file's source tree, its layer, and the folder within that layer. */
function placeOf(file) {
  const name = path.relative(root, file).replaceAll(path.sep, "/");
  const tree = Object.keys(LAYERS).find((one) => name.startsWith(`${one}/`));
  if (!tree) return { layer: name.split("/")[0] };
  const [layer = ".", folder] = name.split("/").slice(2, -1);
  return { tree, layer, folder };
}

function resolve(file, specifier) {
  const target = path.resolve(path.dirname(file), specifier);
  return existsSync(path.join(target, "index.ts")) ? path.join(target, "index.ts") : target;
}

/** The name in `LAYERS` that allows an import, or undefined for a package that runs anywhere. */
function needOf(file, specifier) {
  if (/^fleetlens(\/|$)/.test(specifier)) return "its own package";
  if (/^(tslab|@tslab\/)/.test(specifier)) return "tslab";
  if (/^@(jupyterlab|lumino)\//.test(specifier)) return "jupyterlab";
  if (!specifier.startsWith(".")) return PURE_PACKAGES.test(specifier) ? undefined : "node";
  const { tree, layer } = placeOf(resolve(file, specifier));
  return tree === undefined || tree === placeOf(file).tree || layer === "browser"
    ? layer
    : `${tree}/${layer}`;
}

/** The other folders of a layer that one of its folders imports, as the files are on disk. */
function siblingsImported(layer, folder) {
  const base = fromRoot(LIBRARY, layer, folder);
  const files = readdirSync(base, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const places = files.flatMap((name) => {
    const file = path.join(base, name);
    return ts
      .preProcessFile(readFileSync(file, "utf8"))
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => placeOf(resolve(file, fileName)));
  });
  return new Set(places.flatMap((one) => (one.layer === layer && one.folder) || []));
}

const siblings = new Map();

function leadsTo(layer, from, to) {
  const reached = new Set([from]);
  for (const folder of reached) {
    const key = `${layer}/${folder}`;
    if (!siblings.has(key)) siblings.set(key, siblingsImported(layer, folder));
    for (const next of siblings.get(key)) reached.add(next);
  }
  return reached.has(to);
}

function faultOf(file, specifier) {
  const { tree, layer, folder } = placeOf(file);
  const need = needOf(file, specifier);
  if (need === undefined) return undefined;
  if (need !== layer) {
    return LAYERS[tree][layer].includes(need) ? undefined : `${layer}/ may not import ${need}.`;
  }
  const other = placeOf(resolve(file, specifier)).folder;
  if (layer === "views" && folder && !other)
    return "The registry imports every kind, so none may import it.";
  const isBetweenSiblings = tree === LIBRARY && PURE.includes(layer) && folder && other;
  return isBetweenSiblings && other !== folder && leadsTo(layer, other, folder)
    ? `${layer}/${other} imports ${layer}/${folder}, so this import would form a cycle.`
    : undefined;
}

export const layers = {
  meta: { type: "problem", schema: [] },
  create({ filename, report }) {
    const { tree, layer } = placeOf(filename);
    if (!Object.hasOwn(LAYERS[tree], layer)) {
      const message = `${layer}/ has no place among the layers. Add it to scripts/layers.mjs.`;
      return { Program: (node) => report({ node, message }) };
    }
    const check = (node) => {
      // Of a template, the fixed start tells where it leads.
      const specifier = node.value ?? node.quasis?.[0].value.cooked.replace(/\/$/, "/*");
      const message = specifier
        ? faultOf(filename, specifier)
        : "Write out the start of this path, so that the layers can be checked.";
      if (message) report({ node, message });
    };
    return {
      "ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration[source]":
        ({ source }) => check(source),
      'CallExpression[callee.name="require"]': (call) => check(call.arguments[0]),
      TSExternalModuleReference: ({ expression }) => check(expression),
    };
  },
};
