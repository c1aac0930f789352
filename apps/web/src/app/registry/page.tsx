"use client";

export { RegistryPage as default } from "../../registry/registry-page.tsx";
