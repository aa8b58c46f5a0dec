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
