# One GitHub release holds the provider and the checker. Run it through tools/release, which sets up the key.
#
# The Terraform Registry reads a release by its file names, and rejects it if SHA256SUMS lists anything
# but the provider's zips and the manifest. So the checker stays out of that file, and none of its
# assets is a zip, ends in SHA256SUMS or .sig, or starts with the provider's name.
version: 2
project_name: terraform-provider-planproof
force_token: github

env:
  - CGO_ENABLED=0

builds:
  - id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    targets: &platforms [darwin_amd64, darwin_arm64, linux_amd64, linux_arm64, linux_arm_6, windows_amd64, windows_arm64]
    flags: &flags [-trimpath]
    ldflags: &ldflags ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - id: checker
    main: ./tools/planproof
    binary: planproof
    targets: *platforms
    flags: *flags
    ldflags: *ldflags
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  - id: checker
    ids: [checker]
    formats: [tar.gz]
    name_template: "planproof_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  ids: [provider]
  algorithm: sha256
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - id: registry-signature
    artifacts: checksum
    cmd: gpg
    stdin: '{{ envOrDefault "GPG_PASSPHRASE" "" }}'
    args: [--batch, --no-armor, --pinentry-mode=loopback, --passphrase-fd=0, "--output=${signature}", --detach-sign, "${artifact}"]
  # goreleaser writes only one checksum file, and that is the registry's. This is its other way to
  # publish a file derived from an archive.
  - id: checker-checksums
    artifacts: archive
    ids: [checker]
    signature: "${artifact}.sha256"
    cmd: sh
    args:
      - -ec
      - |
        cd "$(dirname "${artifact}")"
        $(command -v sha256sum || echo shasum -a 256) "${artifactName}" >"${artifactName}.sha256"

release:
  prerelease: auto
  extra_files: *manifest
