import { constants, existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../core/error";
import { surveyMachine } from "../io/measure/survey";
import { INSTALL_A_TOOL } from "./environment";
import { dataFolder, installationState } from "./installation";
import { findJupyterLab, hasJupyterLab } from "./jupyterlab";
import { extensionFolder, kernelScript, packageRoot } from "./locations";
import { BUILD_THE_PACKAGE, isExtensionBuilt, parts } from "./parts";
import { run } from "./programs";
import { availableRoutes } from "./routes";

/** A note is about something optional, or that mends itself. */
type Answer = readonly [state: "ok" | "note" | "problem", detail: string];

export interface Finding {
  readonly subject: string;
  readonly state: Answer[0];
  readonly detail: string;
}

/** Looks at everything that a notebook needs, and changes nothing. */
export function diagnose(prefix?: string): Promise<Finding[]> {
  const checks: Record<string, () => Answer | Promise<Answer>> = {
    "Node.js": checkNode,
    Kernel: checkKernel,
    Extension: checkExtension,
    JupyterLab: checkJupyterLab,
    "Your Jupyter": () => checkInstallation(prefix),
    ...(prefix !== undefined &&
      process.platform !== "win32" && { "Other users": () => checkOtherUsers(prefix) }),
    DataFrames: checkDataFrames,
    Measuring: checkMeasuring,
  };
  return Promise.all(
    Object.entries(checks).map(async ([subject, check]): Promise<Finding> => {
      try {
        const [state, detail] = await check();
        return { subject, state, detail };
      } catch (error) {
        return { subject, state: "problem", detail: messageOf(error) };
      }
    }),
  );
}

function checkNode(): Answer {
  const version = process.versions.node;
  const [major, minor] = version.split(".").map(Number);
  return major > 20 || (major === 20 && minor >= 19)
    ? ["ok", `${version}, ${process.execPath}`]
    : ["problem", `${version} is too old. Install Node.js 20.19 or later.`];
}

/** In another process, since a native module that does not fit the machine can crash it. */
async function canLoad(name: string): Promise<boolean> {
  const script = `require(${JSON.stringify(name)})`;
  return (await run(process.execPath, ["-e", script], { cwd: packageRoot, timeout: 120_000 })).ok;
}

async function checkKernel(): Promise<Answer> {
  if (!existsSync(kernelScript)) return ["problem", `It is not built. ${BUILD_THE_PACKAGE}`];
  return (await canLoad("zeromq"))
    ? ["ok", kernelScript]
    : ["problem", 'ZeroMQ does not load. Run "npm rebuild zeromq" where fleetlens is installed.'];
}

function checkExtension(): Answer {
  return isExtensionBuilt()
    ? ["ok", extensionFolder]
    : ["problem", `It is not built. ${BUILD_THE_PACKAGE}`];
}

async function checkJupyterLab(): Promise<Answer> {
  const lab = await findJupyterLab();
  if (lab) return ["ok", `${lab.version}, ${lab.isPrivate ? "private" : "yours"}, ${lab.program}`];
  const route = availableRoutes().at(0);
  return route
    ? ["note", `No version 4 was found. "fleetlens lab" will install one with ${route.name}.`]
    : ["problem", `No version 4 was found, nor a tool to install it with. ${INSTALL_A_TOOL}`];
}

async function checkInstallation(prefix: string | undefined): Promise<Answer> {
  const data = await dataFolder(prefix);
  const install = `"fleetlens install${prefix === undefined ? "" : ` --prefix ${prefix}`}"`;
  const states = parts.map((part) => installationState(data, part));
  if (states.includes("foreign")) {
    const { folder } = parts[states.indexOf("foreign")];
    return [
      "problem",
      `fleetlens did not write ${folder} in ${data}. Move it, then run ${install}.`,
    ];
  }
  if (states.every((state) => state === "current")) {
    if (prefix === undefined || (await hasJupyterLab(prefix)))
      return ["ok", `Installed in ${data}`];
    return [
      "note",
      `Installed in ${data}, but this environment has no JupyterLab 4 or Notebook 7, which the ` +
        "views need. On a JupyterHub, choose the environment of the users' servers.",
    ];
  }
  return states.every((state) => state === "absent")
    ? ["note", `Not installed. ${install} adds it; "fleetlens lab" works without.`]
    : ["problem", `What is in ${data} is incomplete or from another copy. Run ${install}.`];
}

/** On a hub, the kernel runs as each user. A note, since a group or an ACL may let them in. */
async function checkOtherUsers(prefix: string): Promise<Answer> {
  const data = await dataFolder(prefix);
  const installed = parts.map(({ folder }) => path.join(data, folder));
  const needed = [process.execPath, kernelScript, ...installed].filter(existsSync);
  const closed = new Set(needed.flatMap((file) => closedToOthers(realpathSync(file)) ?? []));
  return closed.size === 0
    ? ["ok", "They can reach Node.js, the kernel and what is installed."]
    : [
        "note",
        `Not everyone may open ${[...closed].join(" or ")}, so the kernel or the views may fail ` +
          "for them. Install Node.js and fleetlens in a public place, such as /opt, with umask 022.",
      ];
}

/** The outermost folder on the way to `file` that others may not enter, or `file` if unreadable. */
function closedToOthers(file: string, right = constants.S_IROTH): string | undefined {
  const parent = path.dirname(file);
  const above = parent === file ? undefined : closedToOthers(parent, constants.S_IXOTH);
  return above ?? (statSync(file).mode & right ? undefined : file);
}

async function checkDataFrames(): Promise<Answer> {
  return (await canLoad("danfojs-node"))
    ? ["ok", "danfojs-node loads."]
    : ["note", 'danfojs-node does not load. For DataFrames, run "npm install --include=optional".'];
}

/** Notebooks work without it, so nothing here is a problem. */
function checkMeasuring(): Promise<Answer> {
  return surveyMachine().then(
    ({ isComplete, detail }) => [isComplete ? "ok" : "note", detail],
    (error: unknown) => ["note", messageOf(error)],
  );
}
