import { findEnvironment, makeEnvironment } from "../../kernel-lib/src/jupyter/environment";
import { run } from "../../kernel-lib/src/jupyter/programs";
import { availableRoutes, programIn } from "../../kernel-lib/src/jupyter/routes";

/** For `skipIf(!hasConda)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasConda =
  Boolean(process.env.FLEETLENS_REQUIRE_PLACES) ||
  availableRoutes().some(({ name }) => /conda|mamba/.test(name));

/** The prefix of a private environment, in which each package has a version that starts so. */
async function provide(name: string, versions: Record<string, string>) {
  const packages = Object.entries(versions);
  const title = packages.map((pair) => pair.join(" ")).join(", ");
  const script = `import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))`;
  const recipe = {
    name,
    title,
    packages: {
      conda: ["python=3.12", ...packages.map((pair) => pair.join("="))],
      pip: packages.map((pair) => `${pair.join("==")}.*`),
    },
    async probe(prefix: string) {
      const args = ["-c", script, ...Object.keys(versions)];
      const found = (await run(programIn(prefix, "python"), args)).stdout.split(" ");
      const fits = packages.every(([, version], at) => found[at]?.startsWith(`${version}.`));
      return fits ? prefix : undefined;
    },
  };
  return (await findEnvironment(recipe)) ?? makeEnvironment(recipe);
}

export const newestJupyter = () =>
  provide("newest", { jupyterhub: "5.4", jupyterlab: "4.6", notebook: "7.6" });

export const oldestJupyter = () => provide("oldest", { jupyterlab: "4.0" });
