import type { Command } from "commander";
import { FleetlensError } from "../core/error";
import { writeOut } from "./write-out";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("say what is missing and how to mend it")
    .option("--prefix <dir>", "look at what was installed in this Python environment")
    .action(async ({ prefix }: { prefix?: string }) => {
      const { diagnose } = await import("../jupyter/diagnosis.js");
      const findings = await diagnose(prefix);
      await writeOut(
        findings.map(
          ({ state, subject, detail }) => `${state.padEnd(8)} ${subject.padEnd(13)} ${detail}\n`,
        ),
      );
      const broken = findings.filter(({ state }) => state === "problem");
      if (broken.length > 0) {
        throw new FleetlensError(`To mend: ${broken.map(({ subject }) => subject).join(", ")}.`);
      }
    });
}
