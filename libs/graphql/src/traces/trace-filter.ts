import { builder } from "../builder.ts";
import { CaseVerdictEnum } from "../scorecards/case-result.ts";
import { given } from "../scorecards/inputs.ts";

const AttributeInput = builder.inputType("TraceAttributeInput", {
  fields: (t) => ({
    key: t.string({ required: true }),
    value: t.string({ description: 'As text, such as "3" or "true". Left out: any value.' }),
  }),
});

export const TraceFilterInput = builder.inputType("TraceFilter", {
  description:
    "A trace must meet all that is given. The conditions from `monitor` on must hold for one monitor's scoring.",
  fields: (t) => ({
    search: t.string({
      description: "In all its messages, tool calls, documents, errors, names and attributes.",
    }),
    from: t.field({ type: "DateTime", description: "It started at this time or later." }),
    to: t.field({ type: "DateTime", description: "It started before this time." }),
    service: t.string(),
    userId: t.string(),
    sessionId: t.string(),
    error: t.boolean({ description: "Whether any of its spans failed." }),
    attributes: t.field({ type: [AttributeInput], description: "Of any span, or its resource." }),
    scored: t.boolean({ description: "False: no scoring meets the conditions that follow." }),
    monitor: t.string(),
    verdict: t.field({ type: CaseVerdictEnum }),
    metric: t.string(),
    pass: t.boolean({ description: "Of the metric, or else of any score." }),
    atLeast: t.float({ description: "Of the metric. An unmeasured score has no value." }),
    below: t.float(),
  }),
});

/** Without its nulls. */
export function filterOf(filter: { attributes?: object[] | null | undefined }): object {
  return given({ ...filter, attributes: filter.attributes?.map(given) });
}
