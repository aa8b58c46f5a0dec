import { InvalidArgumentError, type Command } from "commander";
import { FleetlensError } from "../core/error";
import { stoppable } from "./stoppable";
import { writeOut } from "./write-out";

interface LabFlags {
  readonly port?: number;
  readonly browser: boolean;
  readonly notebooks: boolean;
}

export function addLabCommand(program: Command): void {
  program
    .command("lab")
    .description("open JupyterLab with the kernel, the extension and the anomaly notebook")
    .argument("[dir]", "the folder to work in", ".")
    .option("--port <number>", "listen on this port (default: the first free from 8888)", parsePort)
    .option("--no-browser", "only print the address")
    .option("--no-notebooks", "do not copy the ready-made notebooks into the folder")
    .action(lab);
}

function parsePort(text: string): number {
  const port = Number(text);
  if (/^\d+$/.test(text) && port >= 1 && port <= 65535) return port;
  throw new InvalidArgumentError("Give a whole number from 1 to 65535.");
}

async function lab(dir: string, flags: LabFlags): Promise<void> {
  const { provideJupyterLab } = await import("../jupyter/jupyterlab.js");
  const { openFolder, provideNotebooks } = await import("../jupyter/notebooks.js");
  const { startServer } = await import("../jupyter/server.js");

  const folder = openFolder(dir);
  const jupyterLab = await provideJupyterLab();
  const notebook = flags.notebooks ? provideNotebooks(folder) : undefined;
  console.error(`Starting JupyterLab ${jupyterLab.version} in ${folder}`);

  await stoppable(async (signal) => {
    try {
      const server = await startServer(jupyterLab, {
        folder,
        notebook,
        port: flags.port,
        openBrowser: flags.browser,
        signal,
        onLog: (text) => process.stderr.write(text),
      });
      console.error("JupyterLab is ready at this address. Ctrl+C stops it.");
      await writeOut([`${server.url}\n`]).catch(async (error: unknown) => {
        await server.stop();
        throw error;
      });
      if (!(await server.ended)) throw new FleetlensError("JupyterLab failed; its log is above.");
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  });
}
