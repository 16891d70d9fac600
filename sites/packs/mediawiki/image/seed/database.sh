#!/bin/sh
# Makes MediaWiki's tables. Its installer would add a page and an account dated today.
set -eu
mariadb <<SQL
CREATE DATABASE wiki CHARACTER SET binary;
CREATE USER wiki IDENTIFIED BY 'wiki';
GRANT ALL ON wiki.* TO wiki;
USE wiki;
SOURCE /usr/share/mediawiki/maintenance/tables-generated.sql;
INSERT INTO site_stats VALUES (1, 0, 0, 0, 0, 0, 0);
SQL
