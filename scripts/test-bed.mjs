import { spawnSync } from "node:child_process";
import { installWithoutServices } from "./services.mjs";
import { step } from "./shell.mjs";

const succeeds = (command) => spawnSync(command, { shell: true, stdio: "ignore" }).status === 0;

/**
 * Real programs that a test runs as root, in namespaces of its own. `namespaces` are flags of
 * `unshare`, and `packages` has each Debian package with a program that it brings.
 */
export function testBed(name, { namespaces, packages }) {
  const isRoot = process.getuid?.() === 0;
  const missing = () =>
    Object.keys(packages).filter((one) => !succeeds(`command -v ${packages[one]}`));

  /** Why it cannot be started here, if it cannot. */
  function obstacle() {
    if (!isRoot) return "It needs root.";
    if (!succeeds(`unshare ${namespaces} --fork true`)) return "It needs Linux's namespaces.";
    const absent = missing();
    return absent.length > 0 ? `It needs ${absent.join(", ")}.` : undefined;
  }

  function provide() {
    if (isRoot && succeeds("apt-get --version") && missing().length > 0) {
      step(`Installing ${name} with apt`, () => installWithoutServices(missing()));
    }
    const cause = obstacle();
    console.error(
      cause ? `▸ The tests on ${name} cannot run. ${cause}` : `▸ Using ${name} from the PATH`,
    );
  }

  return { obstacle, provide };
}
