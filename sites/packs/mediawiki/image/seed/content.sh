#!/bin/sh
# Writes the wiki's history, and leaves no job for a copy to run.
set -eu
cd /usr/share/mediawiki/maintenance
php rebuildLocalisationCache.php --lang en --quiet
php /opt/wiki/seed/Seed.php
php runJobs.php --quiet
php initSiteStats.php --update --quiet
test "$(php showJobs.php)" = 0
