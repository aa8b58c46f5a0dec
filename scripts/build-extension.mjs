import { buildExtension } from "./extension.mjs";
import { step } from "./shell.mjs";

if (!step("Building the JupyterLab extension", buildExtension)) process.exitCode = 2;
