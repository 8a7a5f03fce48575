// `npm run test:mutation` changes the policy in small ways, and lists the changes that no test in this folder notices.
// For some files only: `npm run test:mutation -- --mutate 'functions/policy/drain/*.ts,functions/policy/sweep.ts'`.
export default {
  mutate: ['functions/policy/**/*.ts'],
  testRunner: 'vitest',
  vitest: { configFile: 'test/policy/vitest.config.mjs' },
  thresholds: { high: 95, low: 90, break: 90 },
  reporters: ['progress', 'clear-text', 'html'],
  clearTextReporter: { reportTests: false, logTests: false },
  htmlReporter: { fileName: '.stryker/report.html' },
  tempDirName: '.stryker/tmp',
  cleanTempDir: 'always',
  // Stryker rewrites a tsconfig through TypeScript's JavaScript API, which version 7 lacks, so its copy has none.
  ignorePatterns: ['/tsconfig*.json', '/dist', '/cdk.out', '/.stryker'],
  disableTypeChecks: false,
};
