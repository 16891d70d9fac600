# Shared by the other scripts, which source it: installs what a fresh machine lacks.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
TARGET="${CARGO_TARGET_DIR:-$PWD/target}"
PATH="$HOME/.cargo/bin:$PATH"

say() { echo "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    command -v sudo >/dev/null || fail "this needs root; install sudo, or run it as root"
    sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"
  fi
}

# Installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. If the next step fails, install the equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || command -v sudo >/dev/null ||
    fail "install these packages as root, then try again: ${missing[*]}"
  say "Installing ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

find_chromium() {
  local name
  for name in "${TILTYARD_CHROMIUM:-chromium-headless-shell}" chrome-headless-shell chromium \
    chromium-browser google-chrome google-chrome-stable; do
    # Ubuntu's package can be a stub that only says to install a snap.
    "$name" --version >/dev/null 2>&1 && echo "$name" && return
  done
  return 1
}

has_chromium() { find_chromium >/dev/null; }

# What it takes to build and run the app, and any more packages that are named.
prepare() {
  prepare_compiler libgtk-3-dev libwebkit2gtk-4.1-dev bubblewrap xdg-dbus-proxy \
    fonts-dejavu-core fonts-liberation fonts-inter "$@"
  # The headless shell is the quickest build, but not every distribution has it.
  if ! has_chromium && apt-cache show chromium-headless-shell >/dev/null 2>&1; then
    install_packages chromium-headless-shell
  fi
  has_chromium || install_packages chromium
  has_chromium || say "Chromium does not start, so agents cannot run on it. Set TILTYARD_CHROMIUM to one that does."
}

# What it takes to build Tiltyard with no window, and any more packages that are named.
prepare_compiler() {
  install_packages build-essential pkg-config ca-certificates curl "$@"
  has_rust || install_rust
}

RUST_NEEDED=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

has_rust() {
  local version
  version=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) && [ -n "$version" ] &&
    printf '%s\n' "$RUST_NEEDED" "$version" | sort -CV
}

install_rust() {
  if ! command -v rustup >/dev/null; then
    say "Installing Rust with rustup"
    curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 || true
    hash -r
  fi
  has_rust || fail "this needs Rust $RUST_NEEDED or later; run \`rustup update\`, or get it from https://rustup.rs"
}

# What debootstrap installs, and from where.
DEBIAN_SUITE=bookworm
DEBIAN_MIRROR=${DEBIAN_MIRROR:-http://deb.debian.org/debian}
DEBIAN_SECURITY_MIRROR=${DEBIAN_SECURITY_MIRROR:-http://deb.debian.org/debian-security}

# Mounts and processes end with these namespaces, so none is left when their folder is removed.
UNSHARE=(unshare --mount --pid --fork --kill-child --mount-proc)

# Not in /tmp, which is often mounted without the right to run programs or make devices.
make_work_folder() { mktemp -d "${TMPDIR:-/var/tmp}/tiltyard-$1.XXXXXX"; }

# What tests and measurements of container sites need, since they never pull an image.
prepare_containers() {
  if ! docker version >/dev/null 2>&1; then
    say "No Docker Engine answers, so whatever needs container sites is skipped."
    return
  fi
  install_packages busybox-static
  scripts/base-image
}

# The pinned Playwright has wheels for no later Python, and the pinned NumPy for no earlier one.
find_python() {
  local name
  for name in /usr/bin/python3 python3 python3.12 python3.11; do
    "$name" -c 'import ensurepip, sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' \
      2>/dev/null && echo "$name" && return
  done
  return 1
}

# One environment for all Python examples and tests, with `python/` installed in place. Exports its
# interpreter as TILTYARD_PYTHON.
prepare_python() {
  local venv="$TARGET/python" python wanted
  wanted=$(pwd && cat python/requirements-test.txt python/pyproject.toml)
  if [ ! -x "$venv/bin/python" ] || [ "$(cat "$venv/made-from" 2>/dev/null)" != "$wanted" ]; then
    find_python >/dev/null || install_packages python3-venv
    if ! python=$(find_python); then
      say "There is no Python 3.11 or 3.12, so whatever needs Python is skipped."
      return
    fi
    say "Installing the Python packages"
    "$python" -m venv --clear "$venv"
    local install=("$venv/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile)
    "${install[@]}" --requirement python/requirements-test.txt >&2 &&
      "${install[@]}" --no-build-isolation --editable python/ >&2 ||
      fail "the Python packages could not be installed"
    echo "$wanted" >"$venv/made-from"
  fi
  TILTYARD_PYTHON="$(realpath "$venv")/bin/python"
  export TILTYARD_PYTHON
}

has_display() { [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

# Runs a command on a virtual screen of its own, never on the user's.
on_virtual_screen() {
  env -u WAYLAND_DISPLAY NO_AT_BRIDGE=1 WEBKIT_A11Y_BUS_ADDRESS= DBUS_SESSION_BUS_ADDRESS=disabled: \
    xvfb-run -a -s '-screen 0 1920x1080x24' "$@"
}
