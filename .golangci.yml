version: "2"

run:
  timeout: 20m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # These return a diagnostic that is recorded already, so that a hint can be added to it.
      exclude-functions:
        - (*github.com/strake-dev/strake/api/diag.Diagnostic).Suggesting
        - (*github.com/strake-dev/strake/api/diag.Diagnostic).WithHint
        - (*github.com/strake-dev/strake/api/diag.Diagnostic).WithNote
        - (github.com/strake-dev/strake/plugins/validate/builtin.place).changed
        - (github.com/strake-dev/strake/plugins/validate/builtin.place).errorf
        - (github.com/strake-dev/strake/plugins/validate/builtin.place).missing
        - (*github.com/strake-dev/strake/plugins/validate/builtin.decoder).mistyped
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: unused-parameter
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/strake-dev/strake
