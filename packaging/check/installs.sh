# Installs each part of scripts/package in a clean Debian, and uses it there.

# A task on each built-in site, and one across sites.
SAMPLE=(shop/support-phone.0 admin/change-price.0 forum/change-bio.0 code/empty-project.0 maps/coordinates.0
  wiki/most-profitable-film.0 wiki/open-described-place.0)

check_installs() {
  install_packages jq lintian
  local system
  if wants deb; then
    system=$WORK/desktop
    check_deb "$system" tiltyard
    check_window "$system" deb "$(desktop_entry "$system" Exec)"
  fi
  if wants headless; then
    system=$WORK/server
    check_deb "$system" tiltyard-headless
    check_no_gtk "$system"
  fi
  # These install more, so they come after all that must work with a package's dependencies alone.
  if wants headless || wants deb; then check_completions "$system"; fi
  if wants wheel; then check_wheel "$system"; fi
  if wants cargo; then check_cargo; fi
  say "Every check passed"
}

passed() { say "ok: $*"; }

check_deb() {
  local system=$1 deb
  deb=$(deb_file "$2")
  quietly lintian --fail-on error,warning "$deb"
  passed "lintian accepts ${deb##*/}"
  new_debian "$system"
  hand_in "$system" "$deb"
  apt_install "$system" "/opt/${deb##*/}"
  check_main_job "$system" tiltyard
}

check_main_job() {
  local system=$1 program=$2
  as_person "$system" "$program" doctor >&2 || fail "\`doctor\` found a problem"
  as_person "$system" "$program" run --json --agent solution "${SAMPLE[@]/#/--only=}" | expect_verdicts ${#SAMPLE[@]} pass
  as_person "$system" "$program" run --json --agent noop --only "${SAMPLE[0]}" | expect_verdicts 1 fail
  quietly as_person "$system" "$program" report --out report.html
  quietly as_person "$system" "$program" tasks list --tasks mediawiki
  passed "$program passes ${#SAMPLE[@]} tasks by their solutions, fails one by doing nothing, and writes a report"
}

# Reads the lines of a run, which must be $1 attempts with the verdict $2.
expect_verdicts() {
  local lines
  lines=$(cat)
  jq --exit-status --slurp --argjson count "$1" --arg verdict "$2" \
    'length == $count and all(.verdict == $verdict)' <<<"$lines" >/dev/null ||
    fail "expected $1 attempts with the verdict \`$2\`, and got: $lines"
}

check_no_gtk() {
  local system=$1 libraries
  libraries=$(as_person "$system" ldd /usr/bin/tiltyard && as_admin "$system" ldconfig --print-cache)
  if grep -E 'lib(gtk|gdk-[34]|webkit)' <<<"$libraries" >&2; then fail "the headless package needs or brought those"; fi
  passed "no GTK is linked or installed"
}

desktop_entry() { sed -n "s/^$2=//p" "$1/usr/share/applications/tiltyard.desktop"; }

# The screen and its tools are this machine's, so that they add no library to the system.
check_window() {
  local system=$1 picture=$DIST/window-$2.png program=$3
  install_packages xvfb xauth x11-utils xdotool imagemagick
  on_virtual_screen bash -euo pipefail -c \
    "$(declare -p UNSHARE; declare -f); watch_attempt \"\$@\"" watch_attempt \
    "$system" "$program" "${SAMPLE[0]}" "$picture" | expect_verdicts 1 pass
  passed "$program passes a task in its window; see $picture"
}

# Prints the attempt's line, and saves the fullest picture of the window as $4.
watch_attempt() {
  local system=$1 program=$2 task=$3 picture=$4 socket=/tmp/.X11-unix/X${DISPLAY#:} run window class
  as_root install -d -m 1777 "$system/tmp/.X11-unix"
  as_root install -m 644 "$XAUTHORITY" "$system/opt/Xauthority"
  SHARED_SOCKET=$socket as_person "$system" env DISPLAY="$DISPLAY" XAUTHORITY=/opt/Xauthority NO_AT_BRIDGE=1 \
    timeout 600 "$program" run --json --watch --agent solution --only "$task" &
  run=$!
  until window=$(xdotool search --onlyvisible --name '^Tiltyard$'); do
    [ -d "/proc/$run" ] || fail "the window did not open"
    sleep 0.2
  done
  class=$(xprop -id "$window" WM_CLASS)
  : >"$picture"
  while [ -d "/proc/$run" ]; do
    import -silent -window root "png:$picture.next"
    [ "$(stat -c %s "$picture.next")" -le "$(stat -c %s "$picture")" ] || mv "$picture.next" "$picture"
    sleep 0.5
  done
  rm -f "$picture.next"
  wait "$run"
  [[ $class == *"\"$(sed -n 's/^StartupWMClass=//p' packaging/tiltyard.desktop)\""* ]] ||
    fail "the desktop entry does not name the window's class: $class"
}

check_completions() {
  local system=$1 shell typed wanted
  apt_install "$system" bash-completion zsh fish
  hand_in "$system" packaging/check/complete.zsh
  for shell in bash zsh fish; do
    while IFS=: read -r typed wanted; do
      as_person "$system" timeout 120 zsh /opt/complete.zsh "$shell" "$typed" "$wanted" </dev/null ||
        fail "$shell does not complete \`tiltyard $typed\` to \`$wanted\`"
    done <<'END'
doc:doctor
tasks va:tasks validate
run --repea:run --repeats
run --agent sol:run --agent solution
END
    passed "$shell completes commands, flags and values"
  done
}

check_wheel() {
  local system=$1 wheel said
  wheel=$(wheel_file)
  apt_install "$system" python3-venv
  hand_in "$system" "$wheel" examples/client_agent.py
  quietly as_person "$system" python3 -m venv venv
  quietly as_person "$system" venv/bin/pip install --no-index "/opt/${wheel##*/}"
  said=$(as_person "$system" venv/bin/python /opt/client_agent.py)
  [[ $said == *" pass" ]] || fail "the example agent did not pass: $said"
  passed "an agent on ${wheel##*/} passes a task on the installed program"
}

# The program gets what docs/installing.md names for running it, and neither cargo nor its checkout.
check_cargo() {
  local system=$WORK/cargo-user
  new_debian "$system"
  apt_install "$system" libwebkit2gtk-4.1-0 chromium-headless-shell ca-certificates fonts-dejavu-core fonts-liberation fonts-inter
  hand_in "$system" "${programs[cargo]}"
  check_main_job "$system" "/opt/${programs[cargo]##*/}"
  check_window "$system" cargo "/opt/${programs[cargo]##*/}"
}
