version: 2
project_name: strake

# strake refuses a strake-fn of another version, so both get the same one.
builds:
- &executable
  id: strake
  main: ./cmd/strake
  binary: strake
  env: [CGO_ENABLED=0]
  flags: [-trimpath]
  ldflags: ["-s -w -X github.com/strake-dev/strake/internal/version.Strake=v{{ .Version }}"]
  mod_timestamp: "{{ .CommitTimestamp }}"
  goos: [linux, darwin, windows]
  goarch: [amd64, arm64]
- <<: *executable
  id: strake-fn
  main: ./cmd/strake-fn
  binary: strake-fn

archives:
- ids: [strake, strake-fn]
  formats: [tar.gz]
  format_overrides:
  - goos: windows
    formats: [zip]
  files: [LICENSE, README.md, docs/*]

checksum:
  name_template: checksums.txt
