import type { Command } from "commander";
import { writeOut } from "./write-out";

export function addInstallCommand(program: Command): void {
  program
    .command("install")
    .description("add the kernel and the extension to your own Jupyter")
    .option("--prefix <dir>", "into this Python environment, for all its users")
    .action(async ({ prefix }: { prefix?: string }) => {
      const { dataFolder, install } = await import("../jupyter/installation.js");
      await writeOut(install(await dataFolder(prefix)).map((folder) => `Installed ${folder}\n`));
      console.error('Reload JupyterLab, then choose the kernel "TypeScript (fleetlens)".');
    });
}

export function addUninstallCommand(program: Command): void {
  program
    .command("uninstall")
    .description("remove what install added to your own Jupyter")
    .option("--prefix <dir>", "from this Python environment")
    .action(async ({ prefix }: { prefix?: string }) => {
      const { dataFolder, uninstall } = await import("../jupyter/installation.js");
      const data = await dataFolder(prefix);
      const removed = uninstall(data);
      await writeOut(removed.map((folder) => `Removed ${folder}\n`));
      if (removed.length === 0) await writeOut([`fleetlens has installed nothing in ${data}\n`]);
    });
}
