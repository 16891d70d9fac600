<?php

page( 'Skerrow Ferries' )->create( '2023-02-03 08:30', 'OldSalt', 'New article', <<<'TEXT'
'''Skerrow Ferries''' is the council's shipping company. It took over the mail contract in 1952, and has three vessels.

== Routes and fares ==
Fares are for one way.

{| class="wikitable sortable"
! From !! To !! Vessel !! Minutes !! Adult !! Child !! Car
|-
| [[Port Ansel]] || Carrick Quay || [[MV Fulmar]] || 230 || $34.00 || $17.00 || $96.00
|-
| Port Ansel || [[Hallay Haven]] || [[MV Petrel]] || 35 || $6.40 || $3.20 || $18.50
|-
| Port Ansel || [[Orrinmouth]] || MV Petrel || 80 || $9.20 || $4.60 || $27.00
|-
| [[Kelderwick]] || [[Ternwick]] || [[MV Shearwater]] || 50 || $7.50 || $3.75 || Not carried
|}

== Weather ==
About one winter sailing in nine is cancelled.

[[Category:Transport]]
TEXT )
	->edit( '2024-04-01 07:10', 'OldSalt', 'New fares', '$9.20 || $4.60 || $27.00', '$9.80 || $4.90 || $28.50' );
page( 'Ferry timetable' )->redirect( '2023-06-15 20:00', 'Kittiwake', 'Skerrow Ferries' );

page( 'MV Fulmar' )->create( '2023-02-05 09:00', 'OldSalt', 'New article', <<<'TEXT'
{{Infobox ship
| type = Car ferry
| built = 2009
| length = 88
| passengers = 420
}}
'''MV ''Fulmar''''' is the largest vessel of [[Skerrow Ferries]]. She sails from [[Port Ansel]] to the mainland each morning and returns at night, with the islands' mail and nearly all their freight.

[[Category:Ferries]]
TEXT );

page( 'MV Petrel' )->create( '2023-02-05 09:40', 'OldSalt', 'New article', <<<'TEXT'
{{Infobox ship
| type = Car ferry
| built = 1996
| length = 42
| passengers = 150
}}
'''MV ''Petrel''''' serves [[Hallay]] and [[Orrin]] for [[Skerrow Ferries]]. She has a ramp at each end, and room for 18 cars.

[[Category:Ferries]]
TEXT )
	->insert( '2024-11-16 13:05', 'Rowan', 'Refit', 'room for 18 cars.', ' She was given new engines in 2024.' );

page( 'MV Shearwater' )->create( '2023-02-05 10:15', 'OldSalt', 'New article', <<<'TEXT'
{{Infobox ship
| type = Passenger ferry
| built = 2016
| length = 19
| passengers = 48
}}
'''MV ''Shearwater''''' is the smallest vessel of [[Skerrow Ferries]]. On weekdays she brings the older pupils of [[Ternsay]] to school in [[Kelderwick]].

[[Category:Ferries]]
TEXT );

page( 'SS Marigold' )->create( '2023-02-25 11:30', 'Maren', 'New article', <<<'TEXT'
{{Infobox ship
| type = Mail steamer
| built = 1879
| length = 54
| passengers = 110
}}
'''SS ''Marigold''''' carried the islands' mail for eighteen years.

== Loss ==
In the [[Great Storm of 1897]] she lost her rudder and was driven onto [[Brack]]. Captain [[Rasmus Veck]] got a line to the rock, and 52 of the 66 people aboard crossed by it. Her bell is in the [[Skerrow Museum]].

[[Category:Ships]]
[[Category:History]]
TEXT );
page( 'Marigold' )->redirect( '2023-02-25 11:35', 'Maren', 'SS Marigold' );

page( 'Lifeboat Constance' )->create( '2023-05-06 15:20', 'OldSalt', 'New article', <<<'TEXT'
{{Infobox ship
| type = Pulling lifeboat
| built = 1899
| length = 11
| passengers = 30
}}
'''''Constance''''' was the lifeboat of [[Orrin]] until 1938. With [[Rasmus Veck]] as her first coxswain, she was launched 74 times and saved 131 lives.

She is kept at [[Orrinmouth]], and is rowed once a year.

[[Category:Ships]]
TEXT );

page( 'List of shipwrecks' )->create( '2023-05-13 16:45', 'OldSalt', 'New list', <<<'TEXT'
This is a list of ships lost in the [[Skerrow Isles]], in order of year.

{| class="wikitable sortable"
! Year !! Ship !! Place !! Lives lost
|-
| 1809 || Good Intent || [[Brack]] || 11
|-
| 1843 || Anna Sofie || [[Gannet Head]] || 7
|-
| 1856 || Northern Maid || Brack || 29
|-
| 1869 || Perseverance || [[Little Vell]] || 0
|-
| 1897 || [[SS Marigold|Marigold]] || Brack || 14
|-
| 1906 || Silver Spray || [[Ternsay]] || 5
|-
| 1941 || Empire Heron || [[Orrin]] || 2
|}

[[Category:History]]
TEXT )
	->insert( '2024-01-20 12:18', 'Kittiwake', 'Add a trawler', '[[Orrin]] || 2', "\n|-\n| 1967 || Boy Andrew || [[Hallay]] || 0" );
page( 'Shipwrecks' )->redirect( '2023-05-13 16:50', 'OldSalt', 'List of shipwrecks' );

page( 'Talk:Skerrow Ferries' )
	->comment( '2024-04-01 07:15', 'OldSalt', 'Fares', "== Fares ==\nOnly the Orrin fares went up this spring." );
