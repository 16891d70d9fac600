#!/usr/bin/env bash
# Fills the running site with its content, and records that as the baseline for checks.
set -euo pipefail
cd /opt/site/seed
export PHP_INI_SCAN_DIR=/opt/site/config

mariadb <<'SQL'
CREATE DATABASE wordpress;
CREATE USER wordpress@localhost IDENTIFIED BY 'wordpress';
GRANT ALL ON wordpress.* TO wordpress@localhost;
CREATE USER reader@localhost;
GRANT SELECT ON wordpress.* TO reader@localhost;
SQL

for script in install.php fill.php visit.php; do
  runuser -u www-data -- php -d display_errors=stderr -d allow_url_fopen=On "$script"
done
mariadb wordpress <changes.sql
