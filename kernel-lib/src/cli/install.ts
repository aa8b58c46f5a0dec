import type { Command } from "commander";

export function addInstallCommand(program: Command): void {
  program
    .command("install")
    .description("add the kernel and the extension to your own Jupyter")
    .option("--prefix <dir>", "into this Python environment, for all its users")
    .action(async ({ prefix }: { prefix?: string }) => {
      const { dataFolder, install } = await import("../jupyter/installation.js");
      for (const folder of install(await dataFolder(prefix))) console.log(`Installed ${folder}`);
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
      for (const folder of removed) console.log(`Removed ${folder}`);
      if (removed.length === 0) console.log(`fleetlens has installed nothing in ${data}`);
    });
}
