<?php

page( 'Skerrow Isles' )->create( '2023-01-13 10:00', 'Maren', 'Start the overview', <<<'TEXT'
The '''Skerrow Isles''' are a group of six islands in the northern ocean, 58 nautical miles from the mainland port of Carrick Quay. Four are inhabited. The capital is [[Port Ansel]].

== Islands ==
{| class="wikitable sortable"
! Island !! Area (km²) !! Population
|-
| [[Great Skerrow]] || 142 || 3,410
|-
| [[Hallay]] || 61 || 720
|-
| [[Orrin]] || 38 || 265
|-
| [[Ternsay]] || 17 || 84
|-
| [[Little Vell]] || 4 || 0
|-
| [[Brack]] || 0.3 || 0
|}

== Economy ==
The islands lived by the [[kelp industry]] and then by herring. Today most work is in fish farming, wool and summer visitors. [[Skerrow Ferries]] runs every scheduled crossing.

[[Category:Skerrow Isles]]
TEXT )
	->insert( '2023-09-18 20:12', 'Ilse', 'Climate', 'runs every scheduled crossing.',
		"\n\n== Climate ==\nFrost is rare, but a gale blows on about 50 days a year. The worst on record was the [[Great Storm of 1897]]." )
	->protect( '2024-04-02 08:42', 'Maren', 'Figures are checked against the census' );
page( 'The Skerrows' )->redirect( '2023-01-13 10:05', 'Maren', 'Skerrow Isles' );

page( 'Great Skerrow' )->create( '2023-01-14 11:20', 'Maren', 'New article', <<<'TEXT'
{{Infobox island
| area = 142
| summit = Ward Fell (412 m)
| population = 3,410
| settlement = [[Port Ansel]]
}}
'''Great Skerrow''' is the largest of the [[Skerrow Isles]], and home to three in four islanders.

== Geography ==
A ridge of peat moor divides the sheltered east coast from the cliffs of the west, which end at [[Gannet Head]]. The only main road joins [[Port Ansel]] to [[Kelderwick]].

[[Category:Islands]]
TEXT )
	->insert( '2024-05-11 17:02', 'Kittiwake', 'Airstrip', 'to [[Kelderwick]].', ' An airstrip beside it closed in 1991.' );

page( 'Hallay' )->create( '2023-01-21 15:40', 'Ilse', 'New article', <<<'TEXT'
{{Infobox island
| area = 61
| summit = The Noup (188 m)
| population = 720
| settlement = [[Hallay Haven]]
}}
'''Hallay''' is the second largest of the [[Skerrow Isles]], and the most fertile. It lies south of [[Great Skerrow]], across Vell Sound.

== Farming ==
Shell sand blown from the western beaches sweetens the soil, and oats and barley ripen in most years. The island is known for [[Hallay smoked herring|its smoked herring]].

[[Category:Islands]]
TEXT )
	->insert( '2023-08-05 09:31', 'Rowan', 'Expand', 'ripen in most years.', ' A tide mill ground the grain until 1948.' )
	->edit( '2023-11-23 13:14', 'OldSalt', 'Wording', 'the most fertile', 'by far the most fertile' );

page( 'Orrin' )->create( '2023-01-28 16:05', 'Ilse', 'New article', <<<'TEXT'
{{Infobox island
| area = 38
| summit = Orrin Beacon (247 m)
| population = 265
| settlement = [[Orrinmouth]]
}}
'''Orrin''' is the westernmost inhabited island of the [[Skerrow Isles]].

== The dyke ==
A stone wall runs around the whole island, and keeps the [[Skerrow sheep]] on the shore and off the fields.

== History ==
Orrin was the centre of the [[kelp industry]]. The village of [[Netherquoy]] stood on its south coast.

[[Category:Islands]]
TEXT )
	->insert( '2023-07-02 10:26', 'OldSalt', 'More on the wall', 'off the fields.', ' It was finished in 1832.' )
	->insert( '2023-10-15 19:53', 'Kittiwake', 'Expand', 'finished in 1832.', ' Every household owes it six days of repairs a year.' )
	->insert( '2024-03-09 08:47', 'Tidewatcher', 'Expand', 'on its south coast.', ' A lifeboat station opened in 1899.' )
	->edit( '2024-08-21 20:30', 'Rowan', 'Copyedit', 'A stone wall', 'A drystone wall' );

page( 'Ternsay' )->create( '2023-02-04 14:12', 'Ilse', 'New article', <<<'TEXT'
{{Infobox island
| area = 17
| summit = North Ness (96 m)
| population = 84
| settlement = [[Ternwick]]
}}
'''Ternsay''' is the northernmost of the [[Skerrow Isles]]. It is low and treeless, and ends at [[North Ness Light]].

== Birds ==
About 9,000 pairs of terns nest on the heath, which is closed to walkers from May to July. [[Oda Linklow]] founded the bird observatory here.

[[Category:Islands]]
[[Category:Nature reserves]]
TEXT );

page( 'Little Vell' )->create( '2023-02-11 12:33', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox island
| area = 4
| summit = Vell Knowe (54 m)
| population = 0
| settlement = None
}}
'''Little Vell''' lies in the sound between [[Great Skerrow]] and [[Hallay]]. Its last residents were the keepers of [[Vell Sound Light]].

Each autumn its beaches are the main nursery of the islands' [[grey seals]].

[[Category:Islands]]
TEXT );

page( 'Brack' )->create( '2023-02-11 13:10', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox island
| area = 0.3
| summit = The Anvil (21 m)
| population = 0
| settlement = None
}}
'''Brack''' is a bare rock seven nautical miles west of [[Orrin]]. It carries [[Brack Rock Light]], and has caused more [[List of shipwrecks|wrecks]] than any other place in the islands.

{{Stub}}

[[Category:Islands]]
TEXT );

page( 'Gannet Head' )->create( '2023-04-16 09:50', 'Ilse', 'New article', <<<'TEXT'
:''For the lighthouse, see [[Gannet Head Light]].''
'''Gannet Head''' is the western cape of [[Great Skerrow]]. Its sandstone cliffs rise 118 metres from the sea.

== Colony ==
[[Oda Linklow]] counted 4,200 gannet nests here in 1936. There are now about three times as many.

[[Category:Places]]
[[Category:Nature reserves]]
TEXT );
