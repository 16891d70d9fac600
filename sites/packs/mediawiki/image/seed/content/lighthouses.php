<?php

page( 'Gannet Head Light' )->create( '2023-01-16 19:00', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox lighthouse
| island = [[Great Skerrow]]
| lit = 1854
| height = 31
| range = 22
| engineer = [[Edmund Thrale]]
| automated = 1988
}}
'''Gannet Head Light''', known to fishermen as the '''Old Lady''', is the oldest lighthouse in the [[Skerrow Isles]]. It stands on the cliffs of [[Gannet Head]].

== History ==
The stone was hauled across the moor by ponies, which took three summers.<ref>Lights Commission, ''Annual Report'', 1855.</ref> The poet [[Nessa Coyle]] was born in the keepers' house.

== References ==
<references />

[[Category:Lighthouses]]
TEXT )
	->insert( '2023-06-20 21:14', 'Kittiwake', 'Lens', "the keepers' house.", ' The first lens is now in the [[Skerrow Museum]].' )
	->insert( '2023-12-08 10:41', 'OldSalt', 'Expand', 'in the [[Skerrow Museum]].', ' The foghorn was silenced in 2005.' )
	->edit( '2024-07-13 15:26', 'Rowan', 'Copyedit', 'hauled across', 'dragged across' )
	->edit( '2024-10-27 11:08', 'Ilse', 'Wording', 'It stands on', 'It stands above the colony on' );
page( 'The Old Lady' )->redirect( '2023-01-16 19:10', 'Tidewatcher', 'Gannet Head Light' );

page( 'Brack Rock Light' )->create( '2023-01-22 20:15', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox lighthouse
| island = [[Brack]]
| lit = 1901
| height = 41
| range = 24
| engineer = [[Ishbel Garrow]]
| automated = 1994
}}
'''Brack Rock Light''', or the '''Candle''', is a granite tower on [[Brack]].

== History ==
Shipowners had asked for a light since 1857, but [[Edmund Thrale]] held that no tower could stand there. Work began in the spring after the loss of the [[SS Marigold|''Marigold'']]. Each of its 1,870 blocks is dovetailed into its neighbours.<ref>I. Garrow, ''An Account of the Brack Tower'', 1903.</ref>

== References ==
<references />

[[Category:Lighthouses]]
TEXT )
	->edit( '2023-11-06 18:36', 'Maren', 'Height with the lantern, see talk', 'height = 41', 'height = 44' )
	->insert( '2024-03-30 09:19', 'OldSalt', 'Relief', 'a granite tower on [[Brack]].', ' Its keepers were landed by rope until a helicopter deck was built in 1972.' );
page( 'The Candle' )->redirect( '2023-01-22 20:20', 'Tidewatcher', 'Brack Rock Light' );

page( 'Vell Sound Light' )->create( '2023-02-12 17:45', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox lighthouse
| island = [[Little Vell]]
| lit = 1872
| height = 18
| range = 12
| engineer = [[Edmund Thrale]]
| automated = 1962
}}
'''Vell Sound Light''' guides ships through the tide race between [[Great Skerrow]] and [[Hallay]]. It shows white over the channel and red over the reefs.

The cast-iron tower was shipped in 96 plates, and bolted together in eleven days.

[[Category:Lighthouses]]
TEXT );

page( 'North Ness Light' )->create( '2023-02-19 18:05', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox lighthouse
| island = [[Ternsay]]
| lit = 1909
| height = 37
| range = 26
| engineer = [[Ishbel Garrow]]
| automated = 1979
}}
'''North Ness Light''' is a brick tower with red and white bands at the tip of [[Ternsay]].

== Birds ==
Migrating birds used to strike the lantern on misty nights. In 1934 [[Oda Linklow]] had the tower floodlit, and the losses all but stopped.

[[Category:Lighthouses]]
TEXT );
page( 'Ternsay Light' )->redirect( '2023-02-19 18:10', 'Tidewatcher', 'North Ness Light' );

page( 'Ansel Pier Light' )->create( '2023-04-22 10:10', 'Rowan', 'New article', <<<'TEXT'
{{Infobox lighthouse
| island = [[Great Skerrow]]
| lit = 1866
| height = 9
| range = 6
| engineer = [[Edmund Thrale]]
| automated = 1931
}}
'''Ansel Pier Light''' is an eight-sided wooden tower on the breakwater of [[Port Ansel]]. It is put out for one minute on [[Lantern Night]].

{{Stub}}

[[Category:Lighthouses]]
TEXT );

page( 'Talk:Brack Rock Light' )
	->comment( '2023-10-29 14:20', 'Kittiwake', 'Height', "== Height ==\nThe plaque on the quay says 44 metres, and we say 41." )
	->comment( '2023-10-30 19:42', 'Tidewatcher', 'Reply', ':The stonework is 41. The lantern adds the rest.' )
	->comment( '2023-11-06 18:33', 'Maren', 'Reply', '::The other articles include the lantern, so this one should too.' )
	->comment( '2024-04-18 08:26', 'OldSalt', 'Visits', "== Landing ==\nShould we say that visitors may not land?" )
	->comment( '2024-05-07 20:51', 'Tidewatcher', 'Reply', ':Only if someone finds the rule in print.' );
