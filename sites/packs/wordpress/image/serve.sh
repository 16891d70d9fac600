#!/usr/bin/env bash
# Runs MariaDB and Apache. It stops both on a signal, and fails as soon as either ends by itself.
set -u

stop_services() {
  trap '' TERM INT
  # MariaDB loses a signal that comes early in its start, so it is sent until both have ended.
  while [ -n "$(jobs -pr)" ]; do
    jobs -pr | xargs -r kill 2>/dev/null
    sleep 0.1
  done
}
trap 'stop_services; exit 0' TERM INT

rm -f /run/apache2/apache2.pid
mariadbd &
# As it stops, Apache signals its whole process group, so it gets one of its own.
PHP_INI_SCAN_DIR=/opt/site/config setsid apache2 -f /opt/site/config/apache.conf -DFOREGROUND &

wait -n
echo "MariaDB or Apache ended with status $?; stopping the container" >&2
stop_services
exit 1
