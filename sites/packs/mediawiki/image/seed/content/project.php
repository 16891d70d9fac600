<?php

page( 'MediaWiki:Sidebar' )->create( '2023-01-09 09:30', 'Maren', 'Link the main topics', <<<'TEXT'
* navigation
** mainpage|mainpage-description
** Special:AllPages|All pages
** recentchanges-url|recentchanges
** Project:Style guide|Style guide
* Topics
** Category:Places|Places
** Category:Lighthouses|Lighthouses
** Category:Ships|Ships
** Category:People|People
* SEARCH
* TOOLBOX
TEXT );

page( 'Main Page' )->create( '2023-01-09 09:10', 'Maren', 'Open the wiki', <<<'TEXT'
'''Welcome to Skerrow Wiki''', the encyclopedia of the [[Skerrow Isles]], written by the people who live there.

{| class="wikitable" style="width: 100%"
! Places !! The sea !! Life and history
|- style="vertical-align: top"
|
* [[:Category:Islands|Islands]]
* [[:Category:Settlements|Settlements]]
* [[Port Ansel]], the capital
|
* [[:Category:Lighthouses|Lighthouses]]
* [[Skerrow Ferries]]
* [[List of shipwrecks]]
|
* [[:Category:People|People]]
* [[:Category:Culture|Culture]]
* [[:Category:History|History]]
|}

== Featured article ==
In one night the '''[[Great Storm of 1897]]''' sank the mail steamer, flattened a village and ended a forty-year argument about a lighthouse.

== Taking part ==
Anyone may edit. Please read the [[Project:Style guide|style guide]] first.
TEXT )
	->insert( '2024-01-02 11:00', 'Maren', 'Did you know', 'argument about a lighthouse.', <<<'TEXT'


== Did you know ==
* … that [[Skerrow sheep]] live on seaweed for most of the year?
* … that the poet [[Nessa Coyle]] was born in a lighthouse?
TEXT )
	->protect( '2024-04-02 08:40', 'Maren', 'Much visited page' );

page( 'Project:Style guide' )->create( '2023-01-10 10:00', 'Maren', 'First rules', <<<'TEXT'
* Give heights in metres, areas in square kilometres and distances at sea in nautical miles.
* Link a subject the first time that an article names it.
* Put categories at the end of an article.
* Say what you changed in the edit summary.
* Sign comments on talk pages with <nowiki>~~~~</nowiki>.
* Mark a very short article with <nowiki>{{Stub}}</nowiki>.
TEXT );
page( 'Project:About' )->create( '2023-01-10 10:10', 'Maren', 'About the wiki',
	'The Skerrow Isles are fictional, as are all the people, ships and events in this wiki.' );

$infoboxes = [
	'island' => [ 'area' => 'Area (km²)', 'summit' => 'Highest point', 'population' => 'Population', 'settlement' => 'Main settlement' ],
	'settlement' => [ 'island' => 'Island', 'population' => 'Population', 'founded' => 'Founded' ],
	'lighthouse' => [ 'island' => 'Island', 'lit' => 'First lit', 'height' => 'Tower height (m)',
		'range' => 'Range (nautical miles)', 'engineer' => 'Engineer', 'automated' => 'Automated' ],
	'ship' => [ 'type' => 'Type', 'built' => 'Built', 'length' => 'Length (m)', 'passengers' => 'Passengers' ],
	'person' => [ 'born' => 'Born', 'died' => 'Died', 'occupation' => 'Occupation' ],
];
foreach ( $infoboxes as $subject => $fields ) {
	$rows = '';
	foreach ( $fields as $name => $label ) {
		$rows .= "|-\n! scope=\"row\" style=\"text-align: left\" | $label\n| {{{" . $name . "|}}}\n";
	}
	page( "Template:Infobox $subject" )->create( '2023-01-11 14:00', 'Maren', 'New infobox',
		"{| class=\"wikitable infobox\" style=\"float: right; margin: 0 0 1em 1em; width: 20em\"\n"
		. "|+ {{PAGENAME}}\n$rows|}<noinclude>[[Category:Templates]]</noinclude>" );
}
page( 'Template:Stub' )->create( '2023-01-11 14:30', 'Maren', 'New template',
	"''This article is a stub. You can help by expanding it.''"
	. '<includeonly>[[Category:Stubs]]</includeonly><noinclude>[[Category:Templates]]</noinclude>' );

$categories = [
	'Skerrow Isles' => [ 'Everything in this wiki.', null ],
	'Places' => [ 'Islands, settlements and landmarks.', 'Skerrow Isles' ],
	'Islands' => [ 'The six islands of the group.', 'Places' ],
	'Settlements' => [ 'Towns and villages, inhabited or not.', 'Places' ],
	'Lighthouses' => [ 'The lights that are in service.', 'Places' ],
	'Nature reserves' => [ 'Places that are protected for their wildlife.', 'Places' ],
	'Transport' => [ 'Getting to the islands and between them.', 'Skerrow Isles' ],
	'Ships' => [ 'Vessels that have served the islands.', 'Transport' ],
	'Ferries' => [ 'The present fleet.', 'Ships' ],
	'People' => [ 'Islanders, and others who left a mark.', 'Skerrow Isles' ],
	'Engineers' => [ 'Builders of lights and harbours.', 'People' ],
	'Culture' => [ 'Customs, food and the arts.', 'Skerrow Isles' ],
	'History' => [ 'Events and trades of the past.', 'Skerrow Isles' ],
	'Wildlife' => [ 'Animals, wild and half wild.', 'Skerrow Isles' ],
	'Stubs' => [ 'Articles that need more text.', null ],
	'Templates' => [ 'Infoboxes and notices.', null ],
];
foreach ( $categories as $name => [ $description, $parent ] ) {
	page( "Category:$name" )->create( '2023-01-11 15:00', 'Maren', 'New category',
		$description . ( $parent ? "\n\n[[Category:$parent]]" : '' ) );
}

page( 'Cheapest ferry tickets' )
	->create( '2024-04-02 03:15', 'CheapTickets', 'best deals', 'Half price on every crossing! Ask us how!' )
	->delete( '2024-04-02 08:30', 'Maren', 'Advertising' );
