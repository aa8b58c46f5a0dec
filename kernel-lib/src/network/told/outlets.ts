import { lapseOf, startOf } from "../../core/telling/alertmanager";
import { countsBySeverity, gaugeText, type Sample } from "../../core/telling/prometheus";
import { FINDING_KINDS } from "../health/finding";
import { describeEnd } from "../topology/cable-ends";
import type { FabricStanding } from "./standing";
import { isOpen, type ToldFinding } from "./state";
import { describeTrouble, hostlistOf } from "./wording";

export const ALERT_NAME = "FleetlensCableFault";

/** The text that node_exporter's textfile collector reads. */
export function fabricPrometheusText(standing: FabricStanding): string {
  const { fabric, findings, cables, checked, now } = standing;
  const each = findings.map(({ alert, kind, severity, ends, acknowledged }): Sample => {
    const [end, peer] = ends.map(describeEnd);
    return [{ alert, kind, severity, end, peer, acknowledged: acknowledged !== null }, 1];
  });
  const judged = FINDING_KINDS.map((kind): Sample => [{ kind }, checked[kind] ?? 0]);
  return gaugeText(
    [
      ["cable_findings_open", "The number of open findings.", countsBySeverity(findings)],
      ["cable_finding", "1 for each open finding.", each],
      ["cables_found", "The cables in the topology that was read.", [[{}, cables]]],
      ["cables_checked", "The cables on which a kind of finding was looked for.", judged],
      ["fabric_last_run_timestamp_seconds", "When the fabric was judged.", [[{}, +now / 1000]]],
    ],
    { fabric },
  );
}

/** For `POST /api/v2/alerts`: firing while the fault is open, and otherwise ended. */
export function alertmanagerAlert(told: ToldFinding, interval: number, clock: Date): object {
  const { alert, fabric, since, trouble } = told;
  const { kind, hosts, evidence, remedy } = trouble;
  return {
    // Alertmanager knows an alert by its labels, so they hold nothing that can change.
    labels: { alertname: ALERT_NAME, alert, fabric, kind, severity: "fault" },
    annotations: {
      summary: `${fabric}: ${kind}, ${describeTrouble(trouble)}`,
      description: evidence,
      remedy,
      hosts: hostlistOf(hosts),
    },
    startsAt: startOf(since, clock),
    endsAt: isOpen(told) && trouble.severity === "fault" ? lapseOf(interval, clock) : clock,
  };
}
