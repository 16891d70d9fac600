<?php

page( 'Port Ansel' )->create( '2023-01-15 10:30', 'Maren', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Great Skerrow]]
| population = 2,140
| founded = 1788
}}
'''Port Ansel''' is the capital and only town of the [[Skerrow Isles]].

== Harbour ==
The harbour was laid out for the [[kelp industry]], and enlarged by [[Edmund Thrale]]. [[Ansel Pier Light]] marks its entrance. All routes of [[Skerrow Ferries]] but one start here.

== Sights ==
* The [[Skerrow Museum]], in the old customs house
* The Fish Stairs, where the procession of [[Lantern Night]] ends

[[Category:Settlements]]
TEXT )
	->edit( '2023-10-03 18:22', 'Rowan', 'New estimate', '2,140', '2,185' )
	->insert( '2024-02-14 12:09', 'OldSalt', 'Ramp', 'but one start here.', ' A ramp for cars was added in 1976.' )
	->edit( '2024-06-20 09:15', 'Ilse', 'New estimate', '2,185', '2,230' )
	->edit( '2025-01-12 16:48', 'Kittiwake', 'New estimate', '2,230', '2,262' );
page( 'Ansel' )->redirect( '2023-03-05 17:00', 'Rowan', 'Port Ansel' );

page( 'Kelderwick' )->create( '2023-03-04 11:15', 'Rowan', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Great Skerrow]]
| population = 612
| founded = 1804
}}
'''Kelderwick''' is a village at the north end of [[Great Skerrow]]. It has the islands' secondary school, and the pier for [[Ternsay]].

== History ==
The village grew around a boatyard, which built 612 herring boats before it closed in 1958. Captain [[Rasmus Veck]] was born in the yard's gatehouse.

[[Category:Settlements]]
TEXT )
	->insert( '2024-09-04 15:37', 'Gullible', 'The yard today', "the yard's gatehouse.", ' The slipway is now used by the rowing club.' );

page( 'Hallay Haven' )->create( '2023-03-11 14:45', 'Rowan', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Hallay]]
| population = 455
| founded = 1811
}}
'''Hallay Haven''' is the port of [[Hallay]]. Its houses stand with their gables to the sea, each with its own slip.

== Industry ==
Two smokehouses still make [[Hallay smoked herring]]. In 1910 there were nineteen.

[[Category:Settlements]]
TEXT );

page( 'Orrin Mouth' )->create( '2023-01-29 10:20', 'Ilse', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Orrin]]
| population = 198
| founded = 1898
}}
'''Orrinmouth''' is the only village on [[Orrin]]. It was built for the families who left [[Netherquoy]].

It has a wool mill, a shop and the boathouse of the [[Lifeboat Constance|lifeboat ''Constance'']].

[[Category:Settlements]]
TEXT )
	->move( '2023-05-19 08:55', 'Maren', 'One word on the charts', 'Orrinmouth' );

page( 'Ternwick' )->create( '2023-03-18 16:00', 'Rowan', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Ternsay]]
| population = 71
| founded = 1826
}}
'''Ternwick''' is a hamlet on [[Ternsay]], with a pier and a school of one room.

{{Stub}}

[[Category:Settlements]]
TEXT );

page( 'Netherquoy' )->create( '2023-04-01 13:25', 'Maren', 'New article', <<<'TEXT'
{{Infobox settlement
| island = [[Orrin]]
| population = 0
| founded = 1761
}}
'''Netherquoy''' is a deserted village on [[Orrin]]. The sea broke through its shingle bank in the [[Great Storm of 1897]], and took 23 of its 31 houses.

Nobody in the village died, because everyone was on the hill, watching the rockets of the [[SS Marigold|''Marigold'']]. The families moved to [[Orrinmouth]].

[[Category:Settlements]]
[[Category:History]]
TEXT );

page( 'Talk:Port Ansel' )
	->comment( '2023-10-03 18:30', 'Rowan', 'Population', "== Population ==\nI used the council's yearly estimate. Is that all right?" )
	->comment( '2023-10-04 07:58', 'Maren', 'Reply', ':Yes, for towns and villages. The islands keep their census figures.' );
page( 'Talk:Kelderwick' )
	->comment( '2024-02-25 19:03', 'OldSalt', 'Boats', "== Number of boats ==\nIs it chance that the yard built as many boats as there are villagers?" )
	->comment( '2024-02-26 09:12', 'Maren', 'Reply', ':It is. I counted the order books twice.' );
