"use client";

export { ScorecardsPage as default } from "../scorecards/scorecards-page.tsx";
