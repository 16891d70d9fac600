#!/usr/bin/env bash
# Installs WordPress and an empty database in the image. The content comes later, from seed/seed.sh.
set -euo pipefail
cd /opt/site
chmod -R u=rwX,go=rX .

mapfile -t packages <packages.txt
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
  apt-get clean
  rm -rf /var/lib/apt/lists/*
fi

ln -sf /opt/site/config/wordpress.php /etc/wordpress/config-default.php
ln -sf /opt/site/config/mariadb.cnf /etc/mysql/my.cnf

# Not Debian's content folder, whose one plugin needs the internet.
install -d /srv/wp-content/{plugins,themes} /run/apache2
install -d -o www-data -g www-data /srv/wp-content/uploads /var/cache/opcache
ln -s /usr/share/wordpress/wp-content/themes/twentytwentyone /srv/wp-content/themes/
cp -r mu-plugins /srv/wp-content/

rm -rf /var/lib/mysql
install -d -o mysql -g mysql /var/lib/mysql /run/mysqld
mariadb-install-db --user=mysql --skip-test-db
