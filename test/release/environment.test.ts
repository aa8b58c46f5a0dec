import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { exporters, prometheus } from "../../kernel-lib/src";
import { fleetlens } from "../support/cli";
import { temporaryFolder } from "./released";

afterEach(() => vi.unstubAllEnvs());

/** The headers of the first request that a source makes with these variables set. */
async function headersSent(source: typeof exporters, variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const received: IncomingHttpHeaders[] = [];
  const listener = createServer((request, response) => {
    received.push(request.headers);
    response.end('{"status":"success","data":{"resultType":"vector","result":[]}}');
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  await source(url).read(new AbortController().signal);
  return received[0];
}

const sources = [
  ["FLEETLENS_PROMETHEUS", prometheus],
  ["FLEETLENS_EXPORTER", exporters],
] as const;

test.each(sources)("%s_TOKEN is sent as a bearer token", async (prefix, source) => {
  const headers = await headersSent(source, { [`${prefix}_TOKEN`]: "token" });
  expect(headers.authorization).toBe("Bearer token");
});

test.each(sources)(
  "%s_USER and _PASSWORD are sent for basic authentication",
  async (prefix, source) => {
    const variables = { [`${prefix}_USER`]: "user", [`${prefix}_PASSWORD`]: "word" };
    expect((await headersSent(source, variables)).authorization).toBe(`Basic ${btoa("user:word")}`);
  },
);

test("FLEETLENS_PROMETHEUS_TENANT names the tenant", async () => {
  const headers = await headersSent(prometheus, { FLEETLENS_PROMETHEUS_TENANT: "site" });
  expect(headers["x-scope-orgid"]).toBe("site");
});

test("lab runs FLEETLENS_JUPYTER_LAB, and keeps its state in FLEETLENS_CACHE_DIR", async () => {
  const [folder, cache] = [temporaryFolder(), temporaryFolder()];
  // It gives its version and then ends, so no server starts. With no PATH, none can be installed.
  const program = path.join(folder, "chosen-lab");
  writeFileSync(program, "#!/bin/sh\necho 4.99.0\n", { mode: 0o755 });
  const noTools = { PATH: "", MAMBA_EXE: "", CONDA_EXE: "" };
  const env = { ...noTools, FLEETLENS_JUPYTER_LAB: program, FLEETLENS_CACHE_DIR: cache };
  const { stderr } = await fleetlens(["lab", folder, "--no-browser", "--no-notebooks"], { env });
  expect(stderr).toContain("JupyterLab 4.99.0");
  expect(readdirSync(cache)).not.toEqual([]);
});
