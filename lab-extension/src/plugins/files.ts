import { PathExt } from "@jupyterlab/coreutils";
import type { Contents } from "@jupyterlab/services";
import type { NamedBytes } from "../../../kernel-lib/src/browser";

/** Files come as bytes, since their encoding is for our reader to find. */
export function decodeFile(path: string, base64: string): NamedBytes {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return { name: PathExt.basename(path), bytes };
}

export async function fetchFile(contents: Contents.IManager, path: string): Promise<NamedBytes> {
  const model = await contents.get(path, { type: "file", format: "base64", content: true });
  return decodeFile(path, model.content as string);
}

/** The other files in the folder of `path`. */
export async function siblingsOf(
  contents: Contents.IManager,
  path: string,
): Promise<Contents.IModel[]> {
  const folder = await contents.get(PathExt.dirname(path), { content: true });
  return (folder.content as Contents.IModel[]).filter(
    (entry) => entry.type !== "directory" && entry.path !== path,
  );
}
