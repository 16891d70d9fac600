<?php

$wgSitename = 'Skerrow Wiki';
$wgMetaNamespace = 'Project';
$wgServer = getenv( 'WIKI_ORIGIN' );
$wgScriptPath = '';
$wgArticlePath = '/wiki/$1';
$wgLogos = [ '1x' => '/logo.svg' ];
$wgFavicon = '/logo.svg';
$wgLocaltimezone = 'UTC';
$wgSecretKey = 'a-test-site-keeps-no-secrets';
$wgEnableUploads = true;
$wgDiff3 = '/usr/bin/diff3';

$wgDBserver = 'db';
$wgDBname = 'wiki';
$wgDBuser = 'wiki';
$wgDBpassword = 'wiki';

wfLoadSkin( 'Vector' );
wfLoadExtensions( [ 'Cite', 'ParserFunctions' ] );
$wgDefaultSkin = 'vector';

// Nothing leaves the container.
$wgPingback = false;
$wgEnableEmail = false;
$wgUseInstantCommons = false;

// The seeded history has fixed dates, and must not age out of recent changes and watchlists.
$days = 10000;
$wgRCMaxAge = $days * 86400;
$wgRCLinkDays = [ 1, 7, 30, 365, $days ];
$wgDefaultUserOptions['rcdays'] = $days;
$wgDefaultUserOptions['watchlistdays'] = $days;

// The scripted filters poll the server, and save preferences while one only reads.
$wgDefaultUserOptions['rcenhancedfilters-disable'] = 1;
$wgDefaultUserOptions['wlenhancedfilters-disable'] = 1;
$wgDefaultUserOptions['watchdefault'] = 0;
$wgDefaultUserOptions['watchcreations'] = 0;
$wgDefaultUserOptions['watchuploads'] = 0;
$wgUseRCPatrol = $wgUseNPPatrol = $wgUseFilePatrol = false;
$wgAjaxEditStash = false;

// Throttles count in memory, where the fingerprint cannot see them, and would hit a later attempt.
$wgPasswordAttemptThrottle = [];
$wgRateLimits = [];

// A check may run as soon as a response arrives, so links and categories are written before it.
$wgForceDeferredUpdatesPreSend = true;
$wgJobRunRate = 50;

// Every attempt logs in, and the passwords are public.
$wgPasswordConfig['pbkdf2']['cost'] = '1000';

// These caches are filled before the snapshot.
$wgCacheDirectory = '/var/cache/wiki';
$wgLocalisationCacheConf['store'] = 'array';
$wgLocalisationCacheConf['manualRecache'] = true;
$wgParserCacheType = CACHE_DB;
$wgParserCacheExpireTime = 10 * 365 * 86400;
$wgInvalidateCacheOnLocalSettingsChange = false;
$wgMainCacheType = PHP_SAPI === 'cli' ? CACHE_NONE : CACHE_ACCEL;
$wgSessionCacheType = CACHE_DB;
$wgObjectCacheSessionExpiry = 86400;

// Only English is in the localisation cache.
$wgHiddenPrefs[] = 'language';
$wgHooks['UserGetLanguageObject'][] = static function ( $user, &$code ) {
	$code = 'en';
};

// MediaWiki keeps compiled styles and scripts only in memory; see seed/save-styles.php.
$styles = "$wgCacheDirectory/styles.ser";
if ( PHP_SAPI !== 'cli' && apcu_add( 'styles-loaded', true ) && is_file( $styles ) ) {
	apcu_store( unserialize( file_get_contents( $styles ) ) );
}
