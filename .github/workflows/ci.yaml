name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # As root, since the tests start containers and network namespaces.
    - run: sudo env "PATH=$PATH" GOFLAGS=-buildvcs=false .ci/run
