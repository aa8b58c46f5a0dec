import type { JupyterLab } from "../../kernel-lib/src/jupyter/jupyterlab";

/** How a test's process reaches what shared-services.ts has started. */
interface Services {
  lab: JupyterLab;
  server: { baseUrl: string; token: string; root: string };
  browser: string;
  /** For what the first file that needs it makes for all. It is removed after the run. */
  scratch: string;
}

export function announceServices(services: Services) {
  process.env.FLEETLENS_TEST_SERVICES = JSON.stringify(services);
}

/** Undefined in a benchmark, which starts its own. */
export function sharedServices(): Services | undefined {
  const json = process.env.FLEETLENS_TEST_SERVICES;
  return json && JSON.parse(json);
}
