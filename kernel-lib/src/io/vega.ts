// Vega's single-file builds, which load in a third of the time of its many ES modules.
import { readFileSync } from "node:fs";
import path from "node:path";
import { compileFunction } from "node:vm";

type Vega = typeof import("vega", { with: { "resolution-mode": "import" } });
type VegaLite = typeof import("vega-lite", { with: { "resolution-mode": "import" } });

let vega: Vega | undefined;
let vegaLite: VegaLite | undefined;

export function loadVega(): Vega {
  return (vega ??= loadBuild("vega") as Vega);
}

export function loadVegaLite(): VegaLite {
  return (vegaLite ??= loadBuild("vega-lite") as VegaLite);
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
