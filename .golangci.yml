version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - intrange
    - misspell
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
  settings:
    errorlint:
      # Sentinels of the VM and errno values are never wrapped, and hot paths compare them directly.
      comparison: false
      asserts: false
    misspell:
      mode: restricted # comments only: Java's names and messages are not ours to correct
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005: many error texts are java's own, with its capitals and full stops.
      checks: [all, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
