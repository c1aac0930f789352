"use client";

export { TracesPage as default } from "../../traces/traces-page.tsx";
