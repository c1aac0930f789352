/** @type {import("next").NextConfig} */
export default {
  output: "export",
  transpilePackages: ["@scorecast/client", "@scorecast/core"],
  // `npm run typecheck` checks types, once for the whole workspace.
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
};
