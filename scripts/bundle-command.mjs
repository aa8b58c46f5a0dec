// Replaces the compiled command by one file and its bytecode. To load its hundreds of modules one
// by one takes a fifth of a second. The command works the same without this step.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { fromRoot } from "./shell.mjs";

const FOLDER = fromRoot("kernel-lib/dist/cli");

/** The packages that every reading of a table loads. All others stay where npm put them. */
const INCLUDED = [
  ...["@date-fns/tz", "@exodus/bytes", "commander", "d3-array", "encoding-japanese"],
  ...["fastest-levenshtein", "fflate", "jstat", "uint8arraylist", "uint8arrays"],
];

const packages = {
  name: "packages",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[@a-z]/ }, ({ path: name, kind }) =>
      kind === "entry-point" || INCLUDED.some((one) => `${name}/`.startsWith(`${one}/`))
        ? undefined
        : { path: name, external: true },
    ),
};

/** A module finds its neighbours by the folder that tsc gave it. */
const folders = {
  name: "folders",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      const own = JSON.stringify(
        path.relative(fromRoot("kernel-lib/src/cli"), path.dirname(file)).replaceAll("\\", "/"),
      );
      const folder = `require("node:path").join(__dirname, ${own})`;
      return {
        contents: readFileSync(file, "utf8").replace(/^#!.*/, "").replaceAll("__dirname", folder),
        loader: "ts",
      };
    }),
};

await build({
  absWorkingDir: fromRoot(),
  entryPoints: ["kernel-lib/src/cli/main.ts"],
  outfile: path.join(FOLDER, "bundle.js"),
  bundle: true,
  platform: "node",
  target: "node20",
  // Saved bytecode cannot run `import()`, so each becomes a `require`.
  supported: { "dynamic-import": false },
  plugins: [packages, folders],
  logLevel: "warning",
});

function licenceOf(name) {
  const folder = fromRoot("node_modules", name);
  const read = (file) => readFileSync(path.join(folder, file), "utf8");
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map(read);
  if (texts.length > 0) return [name, ...texts].join("\n\n");
  // Some packages only name their licence. The terms of the MIT licence are those of our own.
  const { license, author } = JSON.parse(read("package.json"));
  if (!/^(?:\S+ OR )?MIT$/.test(license)) throw new Error(`${name} has no licence text to bundle.`);
  const terms = readFileSync(fromRoot("LICENSE"), "utf8").replace(/^[^]*?(?=Permission)/, "");
  return [name, `By ${author}, under the MIT licence.`, terms].join("\n\n");
}
writeFileSync(path.join(FOLDER, "third-party-licences.txt"), INCLUDED.map(licenceOf).join("\n\n"));

const main = path.join(FOLDER, "main.js");
writeFileSync(
  main,
  `#!/usr/bin/env node
const bundle = require("node:path").join(__dirname, "bundle");
module.exports = require("../kernel/bytecode").loadWithBytecode(
  bundle + ".js",
  "fleetlens/kernel-lib/dist/cli/bundle.js",
  bundle + ".bytecode",
);
`,
);
// npm sets this only when it links the command, which a later build from scratch would undo.
chmodSync(main, 0o755);

// A check of a synthetic log runs the functions whose bytecode is worth saving.
const rows = Array.from(
  { length: 9000 },
  (_, row) => `n${row % 9},${16e8 + 600 * row},${row % 7}.5\n`,
);
// With `-e` the arguments have no script before them, so "fleetlens" stands in for one.
const saving = `process.on("exit", require(${JSON.stringify(main)}).saveBytecode)`;
execFileSync(process.execPath, ["-e", saving, "fleetlens", "check", "-", "--metric", "watts"], {
  input: `node,time,watts\n${rows.join("")}`,
  // V8 takes bytecode only under the flags that it was made with.
  env: { ...process.env, NODE_OPTIONS: "" },
});
