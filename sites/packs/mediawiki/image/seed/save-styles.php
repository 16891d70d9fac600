<?php
// Saves the compiled styles and scripts in the web server's memory, for every copy to start with.

$entries = [];
foreach ( new APCUIterator( '/resourceloader-(less|filter)/' ) as $entry ) {
	$entries[$entry['key']] = $entry['value'];
}
if ( !$entries || !file_put_contents( '/var/cache/wiki/styles.ser', serialize( $entries ) ) ) {
	http_response_code( 500 );
}
