#!/usr/bin/env bash
# make dist: builds an archive for each platform, and their checksums.
#
#   scripts/dist.sh FOLDER VERSION LDFLAGS PGO OS/ARCH...
set -euo pipefail

dist=$1 version=$2 ldflags=$3 pgo=$4
shift 4
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"

archives=()
for platform; do
  name=fetchmill_${version}_${platform/\//_}
  mkdir "$stage/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
    go build -trimpath -pgo "$pgo" -ldflags "-s -w $ldflags" -o "$stage/$name/" ./cmd/fetchmill
  cp -R LICENSE README.md docs "$stage/$name/"
  tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
  archives+=("$name.tar.gz")
done

cd "$dist"
if command -v sha256sum >/dev/null; then sha256sum "${archives[@]}"; else shasum -a 256 "${archives[@]}"; fi | tee SHA256SUMS
