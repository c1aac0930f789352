import { type AlertEvidence, alertSubjects, type FailureExample } from "@scorecast/core";
import { type MonitorEventRow, monitorEventKinds } from "@scorecast/engine";
import { builder } from "../builder.ts";

const KindEnum = builder.enumType("MonitorEventKind", { values: monitorEventKinds });
const SubjectEnum = builder.enumType("MonitorAlertSubject", { values: alertSubjects });

const ExampleRef = builder.objectRef<FailureExample>("MonitorExample").implement({
  fields: (t) => ({ traceId: t.exposeID("traceId"), reason: t.exposeString("reason") }),
});

const EvidenceRef = builder.objectRef<AlertEvidence>("MonitorEvidence").implement({
  description:
    "The stretch of traces that convinced the test, so not an estimate of the pass rate.",
  fields: (t) => ({
    passed: t.exposeInt("passed"),
    failed: t.exposeInt("failed"),
    minPassRate: t.exposeFloat("minPassRate"),
    examples: t.expose("examples", { type: [ExampleRef], description: "Its newest failures." }),
  }),
});

export const MonitorEventRef = builder.objectRef<MonitorEventRow>("MonitorEvent").implement({
  fields: (t) => ({
    id: t.id({ description: "Unique within its monitor.", resolve: ({ seq }) => `${seq}` }),
    kind: t.expose("kind", {
      type: KindEnum,
      description: "CHANGED: it scores with other versions.",
    }),
    subject: t.expose("subject", {
      type: SubjectEnum,
      nullable: true,
      description: "Only for ALERT and RECOVERED.",
    }),
    message: t.exposeString("message"),
    evidence: t.expose("evidence", {
      type: EvidenceRef,
      nullable: true,
      description: "Only for QUALITY.",
    }),
    at: t.expose("at", { type: "DateTime" }),
    endedAt: t.expose("endedAt", {
      type: "DateTime",
      nullable: true,
      description:
        "When an ALERT recovered or was withdrawn. Null while it lasts, and for other kinds.",
    }),
  }),
});
