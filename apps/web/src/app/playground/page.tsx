"use client";

export { PlaygroundPage as default } from "../../grid/playground-page.tsx";
