# Shared by the other scripts, which source it: installs what a fresh machine lacks.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
TARGET="${CARGO_TARGET_DIR:-$PWD/target}"
PATH="$PATH:$HOME/.cargo/bin"

say() { echo "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

# Installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. If the next step fails, install the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || fail "install these packages as root, then try again: ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

has_chromium() {
  local name
  for name in "${TILTYARD_CHROMIUM:-chromium}" chromium-browser google-chrome google-chrome-stable; do
    command -v "$name" >/dev/null && return
  done
  return 1
}

# What it takes to build and run the app, and any more packages that are named.
prepare() {
  local packages=(build-essential pkg-config ca-certificates curl libgtk-3-dev libwebkit2gtk-4.1-dev
    bubblewrap fonts-dejavu-core fonts-liberation fonts-inter "$@")
  has_chromium || packages+=(chromium)
  install_packages "${packages[@]}"
  if ! command -v cargo >/dev/null; then
    say "Installing Rust with rustup"
    curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 ||
      fail "Rust could not be installed; get version 1.92 or later from https://rustup.rs"
  fi
}

has_display() { [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

# Runs a command on a virtual screen of its own, never on the user's.
on_virtual_screen() {
  env -u WAYLAND_DISPLAY NO_AT_BRIDGE=1 DBUS_SESSION_BUS_ADDRESS=disabled: \
    xvfb-run -a -s '-screen 0 1920x1080x24' "$@"
}
