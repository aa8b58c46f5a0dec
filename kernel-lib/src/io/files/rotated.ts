import { existsSync } from "node:fs";
import { atPlace } from "../../core/error";
import { identityOf } from "./expand";

/** `*.log` leaves out the `.log.h0` to which a log's earlier runs are moved when its header changes. */
export function unreadRotations(locations: readonly (string | URL)[]): string[] {
  const logs = locations.filter((location) => String(location).endsWith(".log"));
  const given = new Set(logs.length > 0 ? locations.map(identityOf) : []);
  const message = "This has earlier runs, and was not read. Give it too, or its whole folder.";
  return logs.flatMap((log) => {
    const older = `${identityOf(log)}.h0`;
    const isUnread = !given.has(older) && existsSync(older);
    return isUnread ? atPlace({ file: `${String(log)}.h0` }, message) : [];
  });
}
