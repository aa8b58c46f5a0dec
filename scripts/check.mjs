// Format, lint and types. Each cache goes by the contents of files, never by their dates.
import { provideDependencies } from "./dependencies.mjs";
import { conclude, node, step, tsc } from "./shell.mjs";

const cacheIn = (name) => [
  "--cache",
  "--cache-strategy=content",
  `--cache-location=.cache/${name}`,
];
const typesOf = (project) => [
  ...[tsc, "--project", project, "--noEmit"],
  ...["--incremental", "--tsBuildInfoFile", `.cache/${project}.tsbuildinfo`],
];

const CHECKS = {
  Format: ["node_modules/prettier/bin/prettier.cjs", "--check", ...cacheIn("prettier"), "."],
  "Types of the library": typesOf("kernel-lib"),
  "Types of the extension": typesOf("lab-extension"),
  // eslint.config.mjs says how this cache follows what one file's types owe to another.
  ESLint: ["node_modules/eslint/bin/eslint.js", "--max-warnings=0", ...cacheIn("eslint"), "."],
};

provideDependencies();

// A failure does not stop the later checks, so that one run shows all there is to mend.
const outcomes = Object.entries(CHECKS).map(([name, args]) => [name, step(name, () => node(args))]);
conclude(Object.fromEntries(outcomes));
