# goreleaser release --clean, from a tagged commit with no changes: the program's
# version is the one that Go stamps from the tag.
version: 2
project_name: madoguchi

before:
  hooks:
    - sh packaging/notices.sh build/THIRD-PARTY.txt

builds:
  - id: madoguchi
    main: ./cmd/madoguchi
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64_v1, freebsd_amd64_v1, linux_arm64, darwin_amd64_v1, darwin_arm64, windows_amd64_v1]

archives:
  - name_template: "madoguchi_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: madoguchi
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      # bundle uploads one of these, whatever the owner's own machine is.
      - {src: dist/madoguchi_linux_amd64_v1/madoguchi, dst: servers/madoguchi-linux-amd64}
      - {src: dist/madoguchi_freebsd_amd64_v1/madoguchi, dst: servers/madoguchi-freebsd-amd64}
      - {src: build/THIRD-PARTY.txt, dst: licenses/THIRD-PARTY.txt}
      - licenses/*.txt
      - LICENSE
      - README*
      - docs
      - examples/bike-shop/*.csv
      - examples/bike-shop/*.md
      - examples/bike-shop/*.yaml
      - packaging/madoguchi.service

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  github: {owner: madoguchi-mcp, name: madoguchi}
  draft: true
