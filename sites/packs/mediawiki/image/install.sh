#!/bin/sh
# Installs the packages that the base lacks, puts the settings in place and makes an empty database.
set -eu
cd /opt/wiki
chmod -R a+rX .

packages=$(cat packages.txt)
if ! dpkg --status $packages >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
  rm -rf /var/lib/apt/lists/*
fi

ln -sf /opt/wiki/config/LocalSettings.php /etc/mediawiki/LocalSettings.php
cp config/php.ini "$(echo /etc/php/*/apache2/conf.d)/90-wiki.ini"
install -d -o www-data -g www-data /var/cache/wiki /var/cache/wiki/opcache

mkdir -p /etc/mysql
rm -rf /etc/mysql/my.cnf /var/lib/mysql
cp config/my.cnf /etc/mysql/my.cnf
id mysql >/dev/null 2>&1 || useradd --system --user-group mysql
install -d -o mysql -g mysql /var/lib/mysql
mariadb-install-db --user=mysql --skip-test-db --skip-name-resolve >/dev/null
# Every copy of the site copies this folder, and nothing reads the hundred views in `sys`.
rm -rf /var/lib/mysql/sys
