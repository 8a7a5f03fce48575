name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      # The upgrade scenarios build an earlier commit.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # The oldest that the package supports. The scripts install Node 24 for the rest.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
