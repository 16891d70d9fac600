<?php
// By post, oldest first: state, a visitor's name or a user's login, text, and whom it replies to.

return [
    'Welcome to the new Courier' => [
        ['approved', 'hazel', 'Lovely to see. Please keep the tide table.'],
        ['spam', 'Rank Booster', 'We put your website on the first page of every search engine.'],
    ],
    'Ferry fares to rise in March' => [
        ['approved', 'Walter Quill', 'I cross five days a week. This is a month of groceries over a year.'],
        ['approved', 'Sunita Bell', 'Is there still a season ticket?'],
        ['approved', 'callum', 'There is, and its price has not been set yet.', 'to' => 'Sunita Bell'],
        ['approved', 'dennis', 'That gearbox has been new three times now.'],
    ],
    'Budget keeps the library open' => [
        ['approved', 'Edith Farrow', 'I would rather stand on the promenade than lose the library.'],
        ['approved', 'Colin Strake', 'This only moves the problem to next year.'],
        ['approved', 'hazel', 'Thank you to the nine.'],
    ],
    'A chowder for cold nights' => [
        ['approved', 'Marco Ferri', 'Made it twice this week.'],
        ['spam', 'Slim Tea Direct', 'Lose ten pounds in ten days with one cup a night.'],
    ],
    'Storm tears a gap in the sea wall' => [
        ['approved', 'Edith Farrow', 'Thank you to whoever left sandbags at my door.'],
        ['approved', 'Leo Brandt', 'That stretch has been cracked since the autumn.'],
        ['approved', 'Walter Quill', 'The island jetty lost its rail too.'],
        ['approved', 'Yasmin Cole', 'I have a pump to lend, if anyone needs one.'],
        ['approved', 'Marco Ferri', 'Yes please, at number 9.', 'to' => 'Yasmin Cole'],
    ],
    'Parking charges come to Market Square' => [
        ['approved', 'Noor Haddad', 'A poor welcome for those of us about to open a shop.'],
        ['approved', 'Leo Brandt', 'Good. I might find a space at last.'],
        ['approved', 'dennis', 'Will the machines take coins?'],
        ['approved', 'Colin Strake', 'Remember this in May.'],
    ],
    'New bakery sells out by ten' => [
        ['approved', 'Sunita Bell', 'The cardamom buns are worth the queue.'],
        ['approved', 'Peter Ashdown', 'Does anyone know whether they open on Sundays?'],
        ['approved', 'Yasmin Cole', 'At last, proper rye.'],
    ],
    'Avocets nest on Tern Scrape' => [
        ['approved', 'Nell Garrity', 'Can a wheelchair reach the hide?'],
        ['approved', 'hazel', 'Saw four of them this morning.'],
    ],
    'Ferry operator backs down on fares' => [
        ['approved', 'Walter Quill', 'Still more than it was, but I will take it.'],
        ['pending', 'Ivy Thorne', 'Will anyone who bought a book of tickets get the difference back?'],
        ['spam', 'Lucky Spin', 'Fifty free spins for every new player.'],
    ],
    'Supper at the Blue Buoy' => [
        ['approved', 'Marco Ferri', 'Ask for the table by the stove.'],
        ['approved', 'Edith Farrow', 'Too noisy for me, though the crab was good.'],
        ['pending', 'Arthur Penn', 'We waited an hour for two mackerel.'],
        ['pending', 'Rosa Klein', 'They cooked a fine meal for my vegetarian son.'],
    ],
    'Work begins on the sea wall' => [
        ['approved', 'Leo Brandt', 'The lorries were here at seven, not eight.'],
        ['pending', 'Martin Oakes', 'Where does the granite come from?'],
        ['pending', 'Dana Price', 'Need cash today? Our instant loans need no credit check. Apply now.'],
        ['pending', 'Ivy Thorne', 'Can we still reach the beach by the north steps?'],
        ['spam', 'Watch Outlet', 'Luxury watches at a tenth of the price.'],
    ],
    'Lantern Festival route announced' => [
        ['approved', 'Yasmin Cole', 'Our street is making a six-foot heron.'],
        ['pending', 'Tom Hallett', 'Will there be a late ferry back to the island?'],
        ['pending', 'Vic Sterling', 'Buy 10,000 followers for your page. Order now and get a discount.'],
        ['pending', 'Clara Voss', 'I can help to marshal at the slipway.'],
        ['pending', 'Max Bright', 'Double your savings in a week with our coin scheme. Order now.'],
    ],
    'Rovers go top of the league' => [
        ['approved', 'dennis', 'I have cut out the table and framed it.'],
    ],
];
