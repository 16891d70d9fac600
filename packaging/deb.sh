# Makes the Debian packages, for scripts/package.

MAINTAINER=${TILTYARD_MAINTAINER:-Tiltyard <nobody@tiltyard.invalid>}

deb_file() { echo "$DIST/${1}_${VERSION}_$(dpkg --print-architecture).deb"; }

# Makes the package $1, `tiltyard` or `tiltyard-headless`, from the program $2.
make_deb() {
  local name=$1 program=$2 tree=$WORK/$1-tree
  command -v dpkg-deb >/dev/null || fail "a .deb is made on Debian or a system based on it"
  install_packages dpkg-dev binutils help2man
  refuse_wrong_build "$name" "$program"
  SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
  export SOURCE_DATE_EPOCH

  install -D "$program" "$tree/usr/bin/tiltyard"
  strip --remove-section=.comment "$tree/usr/bin/tiltyard"
  add_completions "$tree"
  add_manuals "$tree" "$name"
  if [ "$name" = tiltyard ]; then add_desktop_entry "$tree"; fi
  install -D -m 644 <(sed "s/^PACKAGE:/$name:/" packaging/lintian-overrides) "$tree/usr/share/lintian/overrides/$name"
  add_control "$tree" "$name"
  dpkg-deb --root-owner-group --build "$tree" "$(deb_file "$name")" >/dev/null
  deb_file "$name"
}

refuse_wrong_build() {
  local name=$1 program=$2
  case $name:$(readelf --dynamic "$program") in
  tiltyard:*libgtk*) ;;
  tiltyard:*) fail "$program has no window, so it belongs in \`headless\`" ;;
  *libgtk*) fail "$program needs GTK; build the headless one with --no-default-features" ;;
  esac
}

add_completions() {
  local tree=$1 place
  for place in bash:bash-completion/completions/tiltyard zsh:zsh/vendor-completions/_tiltyard \
    fish:fish/vendor_completions.d/tiltyard.fish; do
    "$tree/usr/bin/tiltyard" completions "${place%%:*}" | install -D -m 644 /dev/stdin "$tree/usr/share/${place#*:}"
  done
}

add_manuals() {
  local tree=$1 name=$2 docs=$1/usr/share/doc/$2
  mkdir -p "$docs" "$tree/usr/share/man/man1"
  # Help shows the values of the variables that flags read, which are no part of a package.
  env -i SOURCE_DATE_EPOCH="$SOURCE_DATE_EPOCH" PATH="$PATH" \
    help2man --no-info --help-option=-h --include <(sed "s/PACKAGE/$name/" packaging/tiltyard.h2m) "$tree/usr/bin/tiltyard" |
    gzip -9n >"$tree/usr/share/man/man1/tiltyard.1.gz"
  cp -r --no-preserve=mode README.md docs "$docs"
  install -D -m 644 -t "$docs/examples" examples/*.py
  cp --no-preserve=mode packaging/copyright "$docs"
  printf '%s (%s) unstable; urgency=medium\n\n  * Tiltyard %s.\n\n -- %s  %s\n' \
    "$name" "$VERSION" "$VERSION" "$MAINTAINER" "$(date -uR -d "@$SOURCE_DATE_EPOCH")" |
    gzip -9n >"$docs/changelog.gz"
}

add_desktop_entry() {
  local tree=$1 icons=$1/usr/share/icons/hicolor size
  install_packages desktop-file-utils librsvg2-bin
  desktop-file-validate packaging/tiltyard.desktop
  install -D -m 644 -t "$tree/usr/share/applications" packaging/tiltyard.desktop
  install -D -m 644 src-tauri/icons/icon.svg "$icons/scalable/apps/tiltyard.svg"
  for size in 32 48 128 256; do
    mkdir -p "$icons/${size}x$size/apps"
    rsvg-convert -w "$size" -h "$size" -o "$icons/${size}x$size/apps/tiltyard.png" src-tauri/icons/icon.svg
  done
}

add_control() {
  local tree=$1 name=$2 libraries
  # dpkg-shlibdeps runs only in what looks like a source package.
  mkdir -p "$tree/DEBIAN" "$WORK/debian"
  touch "$WORK/debian/control"
  libraries=$(cd "$WORK" && dpkg-shlibdeps --warnings=0 -O "$tree/usr/bin/tiltyard")
  (cd "$tree" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$tree/DEBIAN/md5sums"
  {
    echo "Package: $name"
    echo "Version: $VERSION"
    echo "Architecture: $(dpkg --print-architecture)"
    echo "Maintainer: $MAINTAINER"
    echo "Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f 1)"
    sed "s/^Depends: /&${libraries#shlibs:Depends=}, /" "packaging/$name.control"
  } >"$tree/DEBIAN/control"
}
