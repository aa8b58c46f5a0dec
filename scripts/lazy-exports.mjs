// Rewrites the compiled files that gather many modules, so that each of those loads when one of
// its names is first read. A cell uses few of the library's 700 modules, which take 0.4 s to load.
import { readFileSync, writeFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { fromRoot } from "./shell.mjs";

// Every read of a name goes through a Proxy, so none of these may have a hot loop.
const GATHERERS = [
  "index.js",
  "views/*/kind.js",
  "notebook/show.js",
  "io/tables/*.js",
  "fleet/ingest/refuse-log.js",
];

// tsc's getters stay as they are, since Node finds the names for `import { … }` by their form.
const LAZILY = `function lazily(load) {
    let loaded;
    return new Proxy({}, { get: (_, name) => (loaded ??= load())[name] });
}
`;

for (const file of globSync(GATHERERS, { cwd: fromRoot("kernel-lib/dist"), absolute: true })) {
  const compiled = readFileSync(file, "utf8");
  const lazy = compiled.replace(/^(\w+ \w+ = )(require\("\..*"\));$/gm, "$1lazily(() => $2);");
  if (lazy !== compiled) writeFileSync(file, lazy + LAZILY);
}
