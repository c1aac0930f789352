"use client";

export { LeaderboardPage as default } from "../../leaderboard/leaderboard-page.tsx";
