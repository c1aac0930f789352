export default { test: { globalSetup: "./serve.js", testTimeout: 60_000 } };
