export { type Draft, type DraftChange, draftOf, listDraftChanges } from "./draft.ts";
export { discardDraft, editDraft } from "./edit-draft.ts";
export * from "./publish-draft.ts";
export * from "./take-cases.ts";
