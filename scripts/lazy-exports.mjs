// Rewrites the compiled index so that a module loads when one of its names is first read. A cell
// uses a few of the library's 700 modules, and to load them all takes 0.4 s.
import { readFileSync, writeFileSync } from "node:fs";
import { fromRoot } from "./shell.mjs";

const INDEX = fromRoot("kernel-lib/dist/index.js");

// tsc's getters stay as they are, since Node finds the names for `import { … }` by their form.
const LAZILY = `function lazily(load) {
    let loaded;
    return new Proxy({}, { get: (_, name) => (loaded ??= load())[name] });
}
`;

const compiled = readFileSync(INDEX, "utf8");
const lazy = compiled.replace(/^(var \w+ = )(require\(".*"\));$/gm, "$1lazily(() => $2);");
if (lazy !== compiled) writeFileSync(INDEX, lazy + LAZILY);
