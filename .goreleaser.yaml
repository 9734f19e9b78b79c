# make dist builds the archives into dist/, and publishes nothing.
version: 2
project_name: tenure

builds:
  # For glibc, which native code needs.
  - &command
    id: glibc
    main: ./cmd/tenure
    env: [CGO_ENABLED=0]
    goos: [linux]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *command
    id: static
    tags: [static]
  - <<: *command
    id: windows
    goos: [windows]
    goarch: [amd64]
  # It runs no Java, but reads recordings, logs and dumps.
  - <<: *command
    id: macos
    goos: [darwin]
    goarch: [arm64]

archives:
  - &archive
    id: glibc
    ids: [glibc]
    formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    files: [README*, LICENSE*, CHANGELOG*, docs/*, examples/*.java]
  - <<: *archive
    id: static
    ids: [static]
    name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}_static"
  - <<: *archive
    id: windows
    ids: [windows]
    formats: [zip]
  - <<: *archive
    id: macos
    ids: [macos]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
