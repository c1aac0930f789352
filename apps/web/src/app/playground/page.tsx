"use client";

export { PlaygroundPage as default } from "../../playground/playground-page.tsx";
