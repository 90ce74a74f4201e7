# A GitHub Actions workflow: two machines validate the clusters that a pull request changes,
# and a third puts the difference in the run's summary.
name: manifests
on: pull_request
permissions:
  contents: read
env:
  BASE: ${{ github.event.pull_request.base.sha }}
jobs:
  validate:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1/2, 2/2]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
    - uses: actions/checkout@v4
      with: {fetch-depth: 0}
    - uses: actions/setup-go@v5
      with: {go-version: stable}
    - run: go install github.com/strake-dev/strake/cmd/...@latest
    - run: strake validate --changed-since "$BASE" --shard "$SHARD" clusters/...
  diff:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
      with: {fetch-depth: 0}
    - uses: actions/setup-go@v5
      with: {go-version: stable}
    - run: go install github.com/strake-dev/strake/cmd/...@latest
    - run: strake diff --from "$BASE" --format markdown clusters/... >> "$GITHUB_STEP_SUMMARY" || test $? -eq 1
