import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { requestText } from "../../../kernel-lib/src/io/http/request";
import { openUrl } from "../../../kernel-lib/src/io/http/urls";
import { serve } from "../../support/counters";

it("follows a redirect only for a download, and then without its credentials", async () => {
  const seen = [];
  const other = await serve(({ headers }, response) => {
    seen.push(headers.authorization);
    response.end("moved here");
  });
  const first = await serve((_, response) =>
    response.writeHead(302, { location: `http://${other}/` }).end(),
  );
  const asked = { headers: { authorization: "Bearer hush" }, timeoutSeconds: 30 };
  expect(await requestText(`http://${first}/`, asked)).toEqual({ status: 302, text: "" });
  expect(seen).toEqual([]);
  expect(await text(openUrl(`http://me:hush@${first}/`, 30).chunks)).toBe("moved here");
  expect(seen).toEqual([undefined]);
});

it("hangs up on an answer that it refuses", async () => {
  let closed;
  const address = await serve((_, response) => {
    closed = once(response, "close");
    response.writeHead(404).write("never ends");
  });
  await expect(text(openUrl(`http://${address}/a?hush`, 300).chunks)).rejects.toThrow(
    `http://${address}/a: The server answered 404`,
  );
  await closed;
});

it("stops with the reason of its signal", async () => {
  const stop = new AbortController();
  const address = await serve(() => stop.abort(new Error("Enough.")));
  const options = { timeoutSeconds: 300, signal: stop.signal };
  await expect(requestText(`http://${address}/`, options)).rejects.toThrow("Enough.");
});
