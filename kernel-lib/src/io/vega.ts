// Vega's single-file builds, which load in a third of the time of its many ES modules.
import { readFileSync } from "node:fs";
import path from "node:path";
import { compileFunction } from "node:vm";
import type * as Vega from "vega" with { "resolution-mode": "import" };
import type * as VegaLite from "vega-lite" with { "resolution-mode": "import" };

let vega: typeof Vega | undefined;
let vegaLite: typeof VegaLite | undefined;

export function loadVega(): typeof Vega {
  return (vega ??= loadBuild("vega") as typeof Vega);
}

export function loadVegaLite(): typeof VegaLite {
  return (vegaLite ??= loadBuild("vega-lite") as typeof VegaLite);
}

/** `require` would take the file for an ES module. Vega is all that either build asks for. */
function loadBuild(name: string): object {
  const filename = path.join(path.dirname(require.resolve(name)), `${name}.min.js`);
  const parameters = ["exports", "module", "require"];
  const exported = {};
  const run = compileFunction(readFileSync(filename, "utf8"), parameters, { filename });
  Reflect.apply(run, undefined, [exported, {}, loadVega]);
  return exported;
}
