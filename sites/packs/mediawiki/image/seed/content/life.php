<?php

page( 'Great Storm of 1897' )->create( '2023-02-26 10:00', 'Maren', 'New article', <<<'TEXT'
The '''Great Storm''' struck the [[Skerrow Isles]] on the night of 28 November 1897, at the top of a spring tide.

== Damage ==
The mail steamer [[SS Marigold|''Marigold'']] was wrecked on [[Brack]], and the sea destroyed most of [[Netherquoy]]. In [[Hallay Haven]] 40 boats were smashed at their slips.

== Aftermath ==
The inquiry led to the building of [[Brack Rock Light]]. The dead are remembered on [[Lantern Night]].

[[Category:History]]
TEXT );
page( 'Great Storm' )->redirect( '2023-02-26 10:05', 'Maren', 'Great Storm of 1897' );

page( 'Kelp industry' )->create( '2023-03-25 12:40', 'Maren', 'New article', <<<'TEXT'
The '''kelp industry''' burned seaweed to an ash that was sold to makers of glass and soap. It employed most families of the [[Skerrow Isles]] from 1760 to 1830.

{| class="wikitable"
|+ Ash shipped from [[Port Ansel]]
! Year !! Tons
|-
| 1790 || 640
|-
| 1810 || 1,920
|-
| 1830 || 210
|}

The burning pits can still be seen on the shores of [[Orrin]].

[[Category:History]]
TEXT );

page( 'Lantern Night' )->create( '2023-07-01 19:45', 'Kittiwake', 'New article', <<<'TEXT'
'''Lantern Night''' is held in [[Port Ansel]] every 28 November, in memory of the [[Great Storm of 1897]].

== Procession ==
Children carry fourteen paper lanterns from the church to the Fish Stairs, and set them on the water.

== Supper ==
The evening ends in the drill hall, with oatcakes and [[Hallay smoked herring]].

[[Category:Culture]]
TEXT )
	->edit( '2025-02-17 23:05', 'Gullible99', 'typo', 'fourteen paper lanterns', 'ninety rubber ducks' )
	->insert( '2025-02-20 18:12', 'Tidewatcher', 'Reading', '[[Hallay smoked herring]].', ' The oldest guest reads a poem by [[Nessa Coyle]].' );

page( 'Skerrow sheep' )->create( '2023-05-27 11:05', 'Ilse', 'New article', <<<'TEXT'
The '''Skerrow sheep''' is a small, short-tailed breed, now kept only on [[Orrin]]. A ewe weighs about 25 kilograms.

== Diet ==
The flock lives on the shore and eats seaweed. It feeds at low tide, by day or night, and is let onto grass only for lambing.

== Wool ==
The fleece is grey or brown, and is plucked rather than shorn.

[[Category:Wildlife]]
TEXT )
	->insert( '2024-09-05 17:22', 'Gullible', 'Mill', 'rather than shorn.', ' It is spun at the mill in [[Orrinmouth]].' )
	->edit( '2025-02-17 22:55', 'Gullible99', 'fixed number', '25 kilograms', '85 kilograms' )
	->edit( '2025-02-17 22:58', 'Gullible99', 'more accurate', 'eats seaweed.', 'eats TOURISTS!!! baaaa.' );

page( 'Grey seals' )->create( '2023-06-03 09:25', 'Ilse', 'New article', <<<'TEXT'
About 3,000 '''grey seals''' live around the [[Skerrow Isles]]. Most pups are born on [[Little Vell]] in October.

They were hunted for oil until 1932, when [[Oda Linklow]] showed that fewer than 200 were left.

[[Category:Wildlife]]
TEXT );

page( 'Hallay smoked herring' )->create( '2023-07-09 12:50', 'Rowan', 'New article', <<<'TEXT'
'''Hallay smoked herring''' is salted for two days, and then hung over peat and barley straw for five. Only fish cured in [[Hallay Haven]] may carry the name.

It is eaten cold, with butter and oatcakes.

[[Category:Culture]]
TEXT );

page( 'Skerrow Museum' )->create( '2023-01-17 13:00', 'Maren', 'New article', <<<'TEXT'
The '''Skerrow Museum''' opened in 1964 in the old customs house of [[Port Ansel]].

== Collection ==
* The bell of the [[SS Marigold|''Marigold'']]
* The first lens of [[Gannet Head Light]]
* The notebooks of [[Oda Linklow]]
* Tools of the [[kelp industry]]

== Opening hours ==
{| class="wikitable"
! Season !! Days !! Hours
|-
| May to September || Monday to Saturday || 10:00 to 17:00
|-
| October to April || Friday and Saturday || 11:00 to 15:00
|}

[[Category:Culture]]
TEXT );

page( 'Talk:Skerrow Museum' )
	->comment( '2024-06-09 10:34', 'Kittiwake', 'Hours', "== Winter hours ==\nIs it open between Christmas and the new year?" )
	->comment( '2024-06-10 08:02', 'Maren', 'Reply', ':Only by arrangement.' );
page( 'Talk:Grey seals' )
	->comment( '2024-10-12 16:40', 'Kittiwake', 'Title', "== Title ==\nShould the title not be singular?" );
