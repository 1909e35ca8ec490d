# shellcheck shell=bash
# What the deployment tests share. They use the programs in build/.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$repository/build
test_name=tests/deploy/${0##*/}

step() { printf '%s [%3d s] %s\n' "$test_name" "$SECONDS" "$*"; }

fail() {
  echo "$test_name FAILED: $*" >&2
  exit 1
}

skip() {
  echo "$test_name SKIPPED: $*"
  exit 0
}

# Skips the test where it cannot run; otherwise installs what it needs and
# moves to a scratch folder. A test may define clean_up, which gets its status.
start_test() {
  ((EUID == 0)) || skip "it needs root"
  unshare --net --mount --pid --ipc --uts --fork --mount-proc true 2>/dev/null ||
    skip "this machine does not allow namespaces"
  [[ -x $build/bin/docdyn ]] || fail "run scripts/build first"
  "$repository/scripts/install-packages" package deploy
  unset "${!DOCDYN_@}"
  scratch=$(mktemp -d)
  chmod 755 "$scratch"
  trap finish_test EXIT
  cd "$scratch" || exit
}

finish_test() {
  local status=$?
  if declare -F clean_up >/dev/null; then clean_up "$status" || true; fi
  rm -rf --one-file-system "$scratch"
  ((status != 0)) || step passed
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}

expect_equal() { # WHAT EXPECTED ACTUAL
  [[ $3 == "$2" ]] || fail "$1 should be '$2', but is '$3'"
}

expect_refusal() { # MESSAGE COMMAND...
  local output
  if output=$("${@:2}" 2>&1); then fail "this should have been refused: ${*:2}"; fi
  [[ $output == *"$1"* ]] || fail "${*:2} should say '$1', but says: $output"
}

wait_until() { # COMMAND...
  local deadline=$((SECONDS + 300))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "timed out waiting for: $*"
    sleep 0.2
  done
}

# Writes FOLDER/documents.jsonl and its texts: the dated GNU licences, which one
# worker analyses whole, and the longest headers of the compiler and libraries,
# which are on every build machine and give the workers seconds of work.
write_corpus() { # FOLDER
  local index=0 root=true header
  mkdir -p "$1/headers"
  cp -rL /usr/share/common-licenses "$1/"
  sed 's|/usr/share/||' "$repository/examples/licences.jsonl" >"$1/documents.jsonl"
  while read -r header; do
    cp "$header" "$1/headers/$((++index))"
    printf '{"id": "%s", "cluster": "headers", "path": "headers/%d", "root": %s}\n' \
      "$header" "$index" "$root"
    root=false
  done >>"$1/documents.jsonl" < <(
    find /usr/include/{c++/12,absl,eigen3,google,hwy,oneapi,openssl,unicode} -type f -size +8k | sort
  )
}

# The tests keep their images apart from the user's.
buildah() {
  command buildah --root "$scratch/images" --runroot "$scratch/images-run" --storage-driver vfs "$@"
}

# Makes the image localhost/debian:12 from this machine's package sources, so
# that no registry is needed. Like debian:12-slim, it has no manuals.
make_base_image() {
  local archive=$build/debian-12.tar sources=/etc/apt/sources.list.d/debian.sources container
  [[ -f $sources ]] || sources=/etc/apt/sources.list
  if [[ ! -f $archive ]]; then
    quietly mmdebstrap --variant=apt --format=tar \
      --dpkgopt=path-exclude=/usr/share/{doc,info,locale,man}/\* \
      --dpkgopt='path-include=/usr/share/doc/*/copyright' --dpkgopt=force-unsafe-io \
      --aptopt='Acquire::Check-Valid-Until "false"' \
      bookworm "$archive.partial" "$sources"
    mv "$archive.partial" "$archive"
  fi
  container=$(buildah from scratch)
  quietly buildah add "$container" "$archive" /
  quietly buildah commit --rm "$container" localhost/debian:12
}

# Makes the .deb files of build/ in FOLDER.
make_packages() { # FOLDER
  quietly cpack --config "$build/CPackConfig.cmake" -B "$1"
  rm -r "$1/_CPack_Packages"
}
