# Clean Debian systems in folders, which see nothing else of this machine. They are made with
# debootstrap, so they need no Docker and no registry.

# Makes the system $1: the least Debian, and the user `person`.
new_debian() {
  local base=$WORK/base
  if [ ! -d "$base" ]; then
    install_packages debootstrap debian-archive-keyring iproute2
    quietly as_root "${UNSHARE[@]}" debootstrap --variant=minbase "$DEBIAN_SUITE" "$base" "$DEBIAN_MIRROR"
    echo "deb $DEBIAN_SECURITY_MIRROR $DEBIAN_SUITE-security main" | as_root tee -a "$base/etc/apt/sources.list" >/dev/null
    echo force-unsafe-io | as_root tee "$base/etc/dpkg/dpkg.cfg.d/unsafe-io" >/dev/null
    quietly as_admin "$base" useradd --create-home person
    quietly as_admin "$base" apt-get update -o Acquire::Languages=none -o APT::Update::Error-Mode=any
  fi
  as_root cp -a "$base" "$1"
}

# Copies files into the folder /opt of the system $1.
hand_in() { as_root cp -- "${@:2}" "$1/opt/"; }

# Installs packages in the system $1, with only what they depend on.
apt_install() { quietly as_admin "$1" apt-get install -y --no-install-recommends "${@:2}"; }

# Runs a command in the system $1 as root, with the network.
as_admin() {
  enter online "$1" DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"} "${@:2}"
}

# Runs a command in the system $1 as `person`, with no network but loopback. It can reach the socket
# that SHARED_SOCKET names.
as_person() {
  enter offline "$1" HOME=/home/person env --chdir=/home/person \
    setpriv --reuid=person --regid=person --init-groups "${@:2}"
}

enter() {
  local cut_off=()
  [ "$1" = online ] || cut_off=(--net)
  as_root "${UNSHARE[@]}" "${cut_off[@]}" bash -euc "$(declare -f switch_root); switch_root \"\$@\"" \
    switch_root "${SHARED_SOCKET:-}" "$@"
}

# Not chroot, under which the kernel refuses the namespaces of Chromium's and WebKit's sandboxes.
switch_root() {
  local socket=$1 network=$2 root=$3 device
  shift 3
  [ "$network" = online ] || ip link set lo up
  mount --bind "$root" "$root"
  cd "$root"
  mount -t proc proc proc
  mount -t sysfs -o ro sysfs sys
  mount -t tmpfs -o mode=755 tmpfs dev
  mkdir -m 1777 dev/shm dev/pts
  mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
  for device in null zero full random urandom tty; do cp -a "/dev/$device" dev/; done
  ln -s pts/ptmx /proc/self/fd dev/
  if [ -n "$socket" ]; then
    touch ".$socket"
    mount --bind "$socket" ".$socket"
  fi
  pivot_root . mnt
  hash -r
  umount --lazy /mnt
  exec env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$WORK/log" 2>&1 </dev/null && return
  tail -n 30 "$WORK/log" >&2
  fail "this failed: $*"
}
