export { type StoredUpload, storeUpload } from "./store-upload.ts";
export * from "./upload-table.ts";
