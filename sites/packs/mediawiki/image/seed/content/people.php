<?php

page( 'Edmund Thrale' )->create( '2023-03-12 19:30', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox person
| born = 4 May 1819
| died = 17 January 1896
| occupation = Engineer
}}
'''Edmund Thrale''' was engineer to the Lights Commission for 41 years. He gave the [[Skerrow Isles]] their first lighthouses, beginning with [[Gannet Head Light]], and built the breakwater of [[Port Ansel]].

He visited [[Brack]] once, could not land, and opposed a light there for the rest of his life. [[Ishbel Garrow]] was his last pupil.

[[Category:Engineers]]
TEXT );

page( 'Ishbel Garrow' )->create( '2023-03-19 20:05', 'Tidewatcher', 'New article', <<<'TEXT'
{{Infobox person
| born = 23 September 1864
| died = 2 March 1947
| occupation = Engineer
}}
'''Ishbel Garrow''' designed [[Brack Rock Light]] and [[North Ness Light]].

== Life ==
She was born in [[Hallay Haven]], a cooper's daughter, and joined the office of [[Edmund Thrale]] as a copyist. Her first drawings were signed with initials only, so that the Commission would read them.

[[Category:Engineers]]
TEXT )
	->insert( '2024-03-08 09:00', 'Ilse', 'Later life', 'would read them.', ' In retirement she taught mathematics in [[Kelderwick]].' );
page( 'Garrow' )->redirect( '2023-03-19 20:10', 'Tidewatcher', 'Ishbel Garrow' );

page( 'Rasmus Veck' )->create( '2023-04-08 08:20', 'OldSalt', 'New article', <<<'TEXT'
{{Infobox person
| born = 11 February 1851
| died = 30 October 1929
| occupation = Sea captain
}}
'''Rasmus Veck''' was the last master of the [[SS Marigold|''Marigold'']]. The inquiry cleared him of blame for her loss, but he never took another ship.

He settled on [[Orrin]], raised the money for the [[Lifeboat Constance|lifeboat ''Constance'']], and named it after his wife.

[[Category:People]]
TEXT );

page( 'Oda Linklow' )->create( '2023-04-15 14:35', 'Ilse', 'New article', <<<'TEXT'
{{Infobox person
| born = 8 July 1902
| died = 19 December 1988
| occupation = Naturalist
}}
'''Oda Linklow''' came to [[Ternsay]] for a fortnight in 1928, and stayed for sixty years. She ringed more than 40,000 birds, and made the first counts of the islands' gannets and [[grey seals]].

Her 212 notebooks are in the [[Skerrow Museum]].

[[Category:People]]
TEXT );

page( 'Nessa Coyle' )->create( '2023-06-25 21:30', 'Kittiwake', 'New article', <<<'TEXT'
{{Infobox person
| born = 15 November 1911
| died = 6 April 1994
| occupation = Poet
}}
'''Nessa Coyle''' was a poet, and for thirty years the postmistress of [[Port Ansel]]. Her father was a keeper of [[Gannet Head Light]].

== Books ==
* ''Salt on the Glass'' (1938)
* ''The Fourteen'' (1947), about the drowned of the [[SS Marigold|''Marigold'']]
* ''Second Post'' (1969)

[[Category:People]]
[[Category:Culture]]
TEXT )
	->edit( '2024-12-01 17:17', 'Maren', 'Wording', 'was a poet, and', 'was a poet of island life, and' );
