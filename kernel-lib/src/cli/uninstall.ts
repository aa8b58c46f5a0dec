import type { Command } from "commander";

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
