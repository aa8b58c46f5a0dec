import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { extensionFolder, kernelScript, packageRoot } from "./locations";

/** Something that Jupyter finds in a data folder. */
export interface Part {
  /** From the data folder. */
  readonly folder: string;
  /** The content of each file, by its path from `folder`. */
  files(): Map<string, Buffer>;
}

export const BUILD_THE_PACKAGE: string =
  `Run "npm run build" in ${packageRoot} if it is a clone; ` +
  "otherwise install fleetlens again, with its install scripts allowed.";

/** With this very Node, since Jupyter's PATH may have another or none. */
export function kernelCommand(connectionFile: string): string[] {
  return [process.execPath, kernelScript, connectionFile];
}

export const kernelPart: Part = {
  folder: "kernels/fleetlens",
  files() {
    const kernelspec = {
      argv: kernelCommand("{connection_file}"),
      display_name: "TypeScript (fleetlens)",
      language: "typescript",
    };
    return new Map([["kernel.json", Buffer.from(toJson(kernelspec))]]);
  },
};

const extensionPart: Part = {
  folder: "labextensions/fleetlens",
  files() {
    if (!isExtensionBuilt()) {
      throw new FleetlensError(`The JupyterLab extension is not built. ${BUILD_THE_PACKAGE}`);
    }
    const inside = (name: string): string => path.join(extensionFolder, name);
    const names = readdirSync(extensionFolder, { recursive: true, encoding: "utf8" });
    return new Map(
      names
        .filter((name) => statSync(inside(name)).isFile())
        .map((name) => [name, readFileSync(inside(name))]),
    );
  },
};

export const parts: readonly Part[] = [kernelPart, extensionPart];

export function isExtensionBuilt(): boolean {
  return existsSync(path.join(extensionFolder, "package.json"));
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
