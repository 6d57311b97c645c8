#!/usr/bin/env bash
# Installs those of the named tools that are missing, and says so. Silent if none is.
#
#   scripts/setup.sh [postgres] [browser] [cc] [xvfb] [node] [python] [tesseract] [pgbouncer] [dnsmasq] [golangci-lint] [compose] [seaweedfs] [uv]
#
# System packages come from apt-get or Homebrew; the last four go into .tools/.
set -euo pipefail

lint_version=2.12.2
tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
PATH=$tools/bin:$PATH

say() { echo "setup: $*" >&2; }
fail() { say "$@" && exit 1; }

# any succeeds if one of its arguments is a program, by name or by path.
any() {
  for program; do
    if command -v "$program" >/dev/null; then return 0; fi
  done
  return 1
}

present() {
  case $1 in
    postgres) any postgres /usr/lib/postgresql/{1[4-9],[2-9]?}/bin/postgres /usr/pgsql-*/bin/postgres \
      {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/postgresql*/bin/postgres \
      /Applications/Postgres.app/Contents/Versions/*/bin/postgres ;;
    browser) any chromium chromium-browser google-chrome google-chrome-stable microsoft-edge \
      /Applications/{Chromium,"Google Chrome","Microsoft Edge"}.app/Contents/MacOS/* ;;
    cc) [ "$(uname)" = Darwin ] || any gcc clang ;; # for the race detector
    xvfb) [ "$(uname)" = Darwin ] || any Xvfb ;;
    node) any npm ;;
    python) any python3 ;;
    uv) any uv ;;
    tesseract) any tesseract ;;
    pgbouncer) any pgbouncer /usr/sbin/pgbouncer ;;
    dnsmasq) any dnsmasq /usr/sbin/dnsmasq ;;
    golangci-lint) # conda-forge's build does not know its version
      compgen -G "$tools/golangci-lint/conda-meta/golangci-lint-$lint_version-*" >/dev/null ||
        [ "$(golangci-lint version --short 2>/dev/null)" = "$lint_version" ] ;;
    compose) docker compose version >/dev/null 2>&1 || any docker-compose ;;
    seaweedfs) any weed ;;
    *) fail "no such tool: $1" ;;
  esac
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
  if [ "$(id -u)" = 0 ]; then "${command[@]}"; else sudo "${command[@]}"; fi >&2
}

apt_packages() {
  case $1 in
    postgres) echo postgresql ;;
    browser) # Debian has the headless shell, which renders for less CPU. Ubuntu has only a snap.
      if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
        echo chromium chromium-headless-shell chromium-sandbox
      elif grep -qx ID=ubuntu /etc/os-release; then
        echo chromium-browser
      else
        echo chromium chromium-sandbox
      fi ;;
    cc) echo gcc libc6-dev ;;
    xvfb) echo xvfb xauth ;;
    node) echo nodejs npm ;;
    python) echo python3 ;;
    tesseract) echo tesseract-ocr ;;
    pgbouncer) echo pgbouncer ;;
    dnsmasq) echo dnsmasq-base ;;
  esac
}

install_with_apt() {
  [ "$(id -u)" = 0 ] || any sudo || fail "installing needs root, and there is no sudo: run 'scripts/setup.sh $*' as root"
  apt_get update
  local packages
  read -ra packages <<<"$(for tool; do apt_packages "$tool"; done | xargs)"
  say "apt-get install ${packages[*]}"
  apt_get install -y --no-install-recommends "${packages[@]}"
}

install_with_brew() {
  for tool; do
    case $tool in
      postgres) say "brew install postgresql@17" && brew install postgresql@17 ;;
      browser) say "brew install --cask google-chrome" && brew install --cask google-chrome ;;
      node | python | pgbouncer | tesseract) say "brew install $tool" && brew install "$tool" ;;
    esac
  done
}

# install_from_conda takes a package, the program in it, and a version if it must be that one.
install_from_conda() {
  any micromamba || fail "$2 is missing: install it, or micromamba to fetch it with"
  say "installing $1 from conda-forge into $tools"
  micromamba create -q -y -p "$tools/$1" -c conda-forge "$1${3:+=$3}" >&2
  mkdir -p "$tools/bin"
  ln -sf "../$1/bin/$2" "$tools/bin/"
}

# To build the linter takes minutes, so a built one comes first.
install_linter() {
  if any micromamba; then
    install_from_conda golangci-lint golangci-lint "$lint_version"
  else
    say "building golangci-lint $lint_version into $tools"
    GOWORK=off GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
  fi
}

system=()
for tool; do
  present "$tool" && continue
  case $tool in
    golangci-lint) install_linter ;;
    compose) install_from_conda docker-compose docker-compose ;;
    seaweedfs) install_from_conda seaweedfs weed ;;
    uv) install_from_conda uv uv ;;
    *) system+=("$tool") ;;
  esac
done

if [ ${#system[@]} -gt 0 ]; then
  say "missing: ${system[*]}"
  if any apt-get; then
    install_with_apt "${system[@]}"
  elif any brew; then
    install_with_brew "${system[@]}"
  else
    fail "there is neither apt-get nor brew: install them with this system's package manager"
  fi
fi
