export * from "./play-conversation.ts";
export * from "./score-turns.ts";
export * from "./simulated-user.ts";
