<?php

page( 'User:Maren' )
	->register( '2023-01-09 09:00', 'harbour-lantern-7', [ 'sysop', 'bureaucrat' ] )
	->create( '2023-01-09 09:20', 'Maren', 'About me',
		'I look after this wiki and the archive of the [[Skerrow Museum]]. Ask me to protect or delete a page.' );
page( 'User:Tidewatcher' )
	->register( '2023-01-12 18:30' )
	->create( '2023-01-12 18:41', 'Tidewatcher', 'Hello', 'Retired relief keeper. I write about [[:Category:Lighthouses|lighthouses]].' );
page( 'User:Ilse' )
	->register( '2023-01-20 12:05' )
	->create( '2023-01-20 12:15', 'Ilse', 'Hello', 'I teach in [[Kelderwick]] and count seabirds in June.' );
page( 'User:OldSalt' )
	->register( '2023-02-02 07:45' )
	->create( '2023-02-02 08:00', 'OldSalt', 'Hello', 'Thirty years on deck with [[Skerrow Ferries]].' );
page( 'User:Rowan' )
	->register( '2023-03-01 19:10', 'kelp-and-kittiwake' )
	->create( '2023-03-01 19:25', 'Rowan', 'About me', 'I moved to [[Port Ansel]] in 2022, and fix what I notice.' );
page( 'User:Kittiwake' )->register( '2023-06-14 21:00' );
page( 'User:CheapTickets' )
	->register( '2024-04-02 03:11' )
	->block( '2024-04-02 08:32', 'Maren', 'Advertising' );
page( 'User:Gullible' )->register( '2024-09-03 16:20' );
page( 'User:Gullible99' )->register( '2025-02-17 22:48' );

page( 'User talk:Rowan' )
	->comment( '2023-03-02 09:05', 'Maren', 'Welcome', "== Welcome ==\nGlad to have you. The [[Project:Style guide|style guide]] is short." )
	->comment( '2023-03-02 18:44', 'Rowan', 'Reply', ':Thank you. I will start with the villages.' );
page( 'User talk:Maren' )
	->comment( '2025-02-19 08:15', 'Ilse', 'Vandalism', "== Odd edits ==\nSomeone has been at [[Skerrow sheep]], and I am on a boat all week." );

foreach ( [ 'Port Ansel', 'Kelderwick', 'Skerrow Ferries', 'MV Petrel', 'MV Fulmar', 'Gannet Head Light',
	'Vell Sound Light', 'Lantern Night' ] as $title ) {
	page( $title )->watch( '2024-01-06 10:00', 'Rowan' );
}
page( 'Main Page' )->watch( '2024-01-06 10:00', 'Maren' );
