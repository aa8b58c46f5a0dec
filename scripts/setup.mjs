import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { provideDependencies } from "./dependencies.mjs";
import { buildExtension } from "./extension.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { buildLibrary } from "./library.mjs";
import { fail, fromRoot, step } from "./shell.mjs";

const COMMON_INPUTS = ["kernel-lib/src", "scripts", "package-lock.json", "tsconfig.base.json"];
const BUILDS = [
  {
    name: "library",
    inputs: ["kernel-lib/tsconfig.json"],
    output: "kernel-lib/dist",
    build: buildLibrary,
  },
  {
    name: "extension",
    inputs: [
      "notebooks",
      ...["src", "schema", "style", "package.json"].map((name) => `lab-extension/${name}`),
    ],
    output: "lab-extension/dist",
    build: buildExtension,
  },
];

/** Installs and builds whatever is missing or out of date. */
export function setUp() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Node.js ${process.versions.node} is too old. Install Node.js 20.19 or later.`);
  }
  provideDependencies();
  BUILDS.forEach(buildIfStale);
}

function buildIfStale({ name, inputs, output, build }) {
  const stampFile = fromRoot(".cache", `${name}.stamp`);
  const sources = fingerprint([...COMMON_INPUTS, ...inputs].map((input) => fromRoot(input)));
  // The output counts too, so that a damaged or half-written one is made again.
  const stamp = () => `${sources} ${fingerprint([fromRoot(output)])}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp()) return;

  if (!step(`Building the ${name}`, build)) fail(`The ${name} did not build; see above.`);
  mkdirSync(fromRoot(".cache"), { recursive: true });
  writeFileSync(stampFile, stamp());
}
