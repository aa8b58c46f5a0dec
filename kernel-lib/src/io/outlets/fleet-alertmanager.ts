import { ALERT_NAME, ended, firing, stoppage } from "../../fleet/outlets/alertmanager";
import { withoutState, type OpenAlert } from "../../fleet/told/standing";
import type { AlertState, ToldAlert } from "../../fleet/told/state";
import type { Stock } from "../../fleet/told/take-stock";
import { sendFaults, type Api } from "./alertmanager";

/** Sends every open fault and overdue cluster again, and ends those that were firing and are over. */
export async function sendAlerts(
  api: Api,
  { alerts, outlets }: AlertState,
  { allOpen, standing }: Stock,
  save: () => void,
): Promise<void> {
  const faults = allOpen.filter(({ severity }) => severity === "fault");
  const open = new Map(faults.map((one) => [one.alert, one]));
  const { clusters } = standing;
  const late = clusters.filter(({ overdue }) => overdue).map(({ cluster }) => cluster);
  const stopped = new Set([...(outlets.alertmanager?.overdue ?? []), ...late]);
  const sending = clusters.filter(({ cluster }) => stopped.has(cluster));
  const bodyOf = (ids: ReadonlySet<string>, clock: Date): object[] => [
    ...alerts
      .filter(({ alert }) => ids.has(alert))
      .map((told) => {
        const { interval } = clusters.find(({ cluster }) => cluster === told.cluster) ?? {};
        const alert = open.get(told.alert);
        return alert
          ? firing(told, alert, interval ?? 0, clock)
          : ended(told, asItWas(told), clock);
      }),
    ...sending.map((one) => stoppage(one, standing, clock)),
  ];
  outlets.alertmanager = {
    firing: [],
    silenced: false,
    ...outlets.alertmanager,
    overdue: [...stopped],
  };
  await sendFaults(api, { name: ALERT_NAME, faults, bodyOf }, outlets, save);
  for (const { cluster, overdue } of sending) if (!overdue) stopped.delete(cluster);
  outlets.alertmanager = { ...outlets.alertmanager, overdue: [...stopped] };
}

function asItWas(told: ToldAlert): OpenAlert {
  const nodes = [...new Set(told.members.map(({ node }) => node))];
  return withoutState({ ...told, nodes, silent: [], series: [], resolved: null });
}
