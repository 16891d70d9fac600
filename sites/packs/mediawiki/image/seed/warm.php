<?php
// Reads the site once, so that the snapshot holds compiled scripts, parsed pages and styles.

/** Fetches a path from this container's web server, with the cookies that it has set so far. */
function fetch( string $path, ?array $form = null, int $port = 80 ): string {
	static $cookies = [];
	$headers = [ 'Host: ' . explode( '//', getenv( 'WIKI_ORIGIN' ) )[1], 'Cookie: ' . implode( '; ', $cookies ) ];
	$request = [ 'header' => $headers, 'follow_location' => 0 ];
	if ( $form !== null ) {
		$request['header'][] = 'Content-Type: application/x-www-form-urlencoded';
		$request += [ 'method' => 'POST', 'content' => http_build_query( $form ) ];
	}
	$body = file_get_contents( "http://127.0.0.1:$port$path", false, stream_context_create( [ 'http' => $request ] ) );
	if ( $body === false ) {
		throw new RuntimeException( "could not fetch $path" );
	}
	foreach ( $http_response_header as $header ) {
		if ( preg_match( '/^Set-Cookie: (([^=]+)=[^;]*)/i', $header, $cookie ) ) {
			$cookies[$cookie[2]] = $cookie[1];
		}
	}
	return $body;
}

/** Fetches a page and its style sheets, and gives the script modules that it asks for. */
function visit( string $path ): array {
	static $fetched = [];
	$html = fetch( $path );
	preg_match_all( '~"(/load\.php[^"]+)"~', $html, $links );
	foreach ( $links[1] as $link ) {
		$fetched[$link] ??= fetch( html_entity_decode( $link ) );
	}
	return preg_match( '/RLPAGEMODULES=(\[.*?\])/s', $html, $modules ) ? json_decode( $modules[1] ) : [];
}

function api( array $parameters ): array {
	return json_decode( fetch( '/api.php', $parameters + [ 'format' => 'json' ] ), true );
}

$modules = [ 'jquery', 'mediawiki.base', 'mediawiki.action.view.postEdit', 'mediawiki.notification', 'jquery.tablesorter' ];
array_push( $modules, ...visit( '/wiki/Special:UserLogin' ) );

preg_match( '/name="wpLoginToken"[^>]* value="([^"]+)"/', fetch( '/wiki/Special:UserLogin' ), $token );
fetch( '/wiki/Special:UserLogin', [ 'wpName' => $argv[1], 'wpPassword' => $argv[2], 'wpLoginToken' => $token[1],
	'wpEditToken' => '+\\', 'authAction' => 'login' ] );
if ( api( [ 'action' => 'query', 'meta' => 'userinfo' ] )['query']['userinfo']['name'] !== $argv[1] ) {
	throw new RuntimeException( "could not log in as $argv[1]" );
}

$paths = [ 'Category:Ships', 'Talk:Port_Ansel', 'Orrin?action=edit', 'Orrin?action=history', 'Orrin?diff=cur&oldid=prev',
	'Orrin?action=protect', 'Orrin?action=delete', 'Special:Search?search=light&fulltext=1', 'Special:RecentChanges',
	'Special:Watchlist', 'Special:EditWatchlist', 'Special:Preferences', 'Special:MovePage/Orrin', 'Special:Block',
	'Special:Contributions/Ilse', 'Special:WhatLinksHere/Orrin', 'Special:Log', 'Special:AllPages',
	'Special:BlankPage' ];
foreach ( api( [ 'action' => 'query', 'list' => 'allpages', 'aplimit' => 'max' ] )['query']['allpages'] as $page ) {
	$paths[] = strtr( $page['title'], ' ', '_' );
}
foreach ( $paths as $path ) {
	array_push( $modules, ...visit( "/wiki/$path" ) );
}
api( [ 'action' => 'opensearch', 'search' => 'Or' ] );

// A browser also asks for what these depend on, which the start-up script lists by position.
preg_match( '/mw\.loader\.register\((\[.*?\])\);/s', fetch( '/load.php?lang=en&modules=startup&only=scripts&raw=1&skin=vector' ), $list );
$registry = json_decode( $list[1] );
$dependencies = array_combine( array_column( $registry, 0 ), array_map( static fn ( $module ) => $module[2] ?? [], $registry ) );
$needed = [];
while ( $name = array_pop( $modules ) ) {
	if ( !isset( $needed[$name] ) ) {
		$needed[$name] = $name;
		array_push( $modules, ...array_map( static fn ( $at ) => $registry[$at][0], $dependencies[$name] ?? [] ) );
	}
}
foreach ( array_chunk( $needed, 20 ) as $names ) {
	fetch( '/load.php?lang=en&skin=vector&modules=' . implode( '%7C', $names ) );
}
fetch( '/save-styles', port: 81 );
