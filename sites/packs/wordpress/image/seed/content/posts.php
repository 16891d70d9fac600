<?php
// The published posts: date, author, category, tags, title, text.

return [
    ['2024-01-08', 'marian', 'Opinion', ['volunteers'], 'Welcome to the new Courier',
        'After forty years on paper, the Courier now has a home online. The reporting is the same, and so is the kettle.
        If you have a story, <a href="/write-for-us/">write for us</a>.', 'sticky' => true],
    ['2024-01-15', 'callum', 'Harbour', ['ferry', 'Gannet Island'], 'Ferry fares to rise in March',
        'An adult return on the Gannet Island ferry will go up from $7.00 to $8.50 on March 1. A child return will be $4.00, and a bicycle $2.00.
        The operator blames the price of fuel and a new gearbox for the Kittiwake.'],
    ['2024-01-23', 'priya', 'Council', ['budget', 'library'], 'Budget keeps the library open',
        'Councillors voted nine to four to keep the library open six days a week. The money comes from putting off new benches on the promenade.
        Mayor Ruth Abara called it the least bad choice in a hard year.'],
    ['2024-01-30', 'ines', 'Food', ['recipes', 'fishing'], 'A chowder for cold nights',
        'Soften two leeks in butter, add three diced potatoes and a pint of stock, and simmer for 15 minutes.
        Slip in a pound of smoked haddock and a cup of cream. Five minutes more and it is supper.'],
    ['2024-02-06', 'callum', 'Harbour', ['storms', 'sea wall'], 'Storm tears a gap in the sea wall',
        'Sunday night brought the highest tide in 31 years, and took twelve metres of the sea wall with it. Nine cellars flooded on Capstan Lane.
        Nobody was hurt. Engineers have filled the gap with rock for now.'],
    ['2024-02-13', 'priya', 'Schools', ['volunteers'], 'Breakfast club needs more hands',
        'The breakfast club at Quay Primary feeds 48 children each morning, twice as many as last year.
        Head teacher Alma Whitlock is looking for people who can butter toast at half past seven.'],
    ['2024-02-20', 'felix', 'Nature', ['birds', 'Salt Marsh'], 'Winter count finds record geese',
        'Twenty counters found 3,140 brent geese on the Salt Marsh, the most since records began.
        Curlews were down again, at 212.'],
    ['2024-02-27', 'priya', 'Council', ['sea wall', 'budget'], 'Sea wall repair put at two million',
        'A lasting repair of the sea wall will cost about two million dollars, the town engineer told councillors.
        The council has a third of that, and will ask the county for the rest.'],
    ['2024-03-05', 'callum', 'Sport', ['football'], 'Rovers reach the county semi-final',
        'Wrenhaven Rovers beat Oxmere 3-2 with a header in the last minute from captain Joss Tennant.
        A crowd of 640 saw it, not counting those on the cemetery wall.'],
    ['2024-03-12', 'ines', 'Culture', ['theatre'], 'The Net Loft stages The Tempest',
        'The Net Loft Players open their spring season with a storm made from real sailcloth.
        Director Hugh Penrose plays Prospero himself. It runs for two weeks.'],
    ['2024-03-19', 'tobias', 'Opinion', ['ferry', 'Gannet Island'], 'The ferry is a road',
        'Nobody pays a toll to reach the far end of High Street. The 190 people of Gannet Island pay one to reach the doctor.
        The county should fund the crossing as it funds any other road.'],
    ['2024-03-26', 'priya', 'Council', ['parking'], 'Parking charges come to Market Square',
        'From May it will cost $1.20 an hour to park in Market Square. The first half hour stays free.
        Traders handed in a petition with 870 names.'],
    ['2024-04-02', 'ines', 'Food', ['market', 'reviews'], 'New bakery sells out by ten',
        'Crumb and Anchor opened on Saturday with 200 loaves and closed two hours later with none.
        Baker Noor Haddad promises more rye next week.'],
    ['2024-04-09', 'callum', 'Harbour', ['lifeboat', 'volunteers'], 'Lifeboat crew rescues two kayakers',
        'The lifeboat reached two kayakers off Gannet Island eleven minutes after the call.
        Coxswain Bridget Sayle said that a whistle and a bright hat made them easy to find.'],
    ['2024-04-16', 'felix', 'Nature', ['birds', 'Salt Marsh'], 'Avocets nest on Tern Scrape',
        'Six pairs of avocets are sitting on eggs, the first to breed here in living memory.
        The east path is closed until July. The hide stays open.'],
    ['2024-04-23', 'priya', 'Schools', ['awards'], 'Academy robot wins regional prize',
        'A robot that sorts beach litter has won five Academy pupils the regional engineering prize.
        They built it from a lawnmower and call it Limpet.'],
    ['2024-05-07', 'tobias', 'Council', ['elections'], 'Abara returned as mayor',
        'Ruth Abara has won a second term by 114 votes over Colin Strake. Turnout was 58 percent.
        She said that the sea wall comes first.'],
    ['2024-05-14', 'greta', 'Culture', ['history', 'lighthouse'], 'The keepers of Gannet Light',
        'Eleven keepers tended the lighthouse between 1868 and 1987. The longest to serve was Eliza Crane, who stayed for 34 years.
        Her logbooks are now in the town archive.'],
    ['2024-05-21', 'callum', 'Harbour', ['fishing'], 'Crab boats report a strong start',
        'The seven boats of the crab fleet have landed a fifth more than by this time last year.
        Skippers credit a mild spring and a new ice plant on the quay.'],
    ['2024-05-28', 'ines', 'Food', ['recipes', 'Salt Marsh'], 'Three ways with samphire',
        'Steam it for three minutes and add butter, pickle it with fennel seed, or fold it through scrambled eggs.
        Cut it with scissors and leave the root. Never add salt.'],
    ['2024-06-04', 'priya', 'Council', ['sea wall', 'budget'], 'County agrees to fund the sea wall',
        'The county will pay two thirds of the bill for the sea wall. Work starts in September and should take seven months.
        The promenade will be closed while it lasts.'],
    ['2024-06-11', 'callum', 'Sport', ['regatta', 'rowing'], 'Regatta returns with forty crews',
        'Forty crews have entered the July regatta, among them the first from Gannet Island since 1998.
        Racing starts from the slipway at high water.'],
    ['2024-06-18', 'priya', 'Schools', ['library'], 'Summer reading challenge opens',
        'Children who read six books before September will earn a medal and a ride on the pilot boat.
        Cards are waiting at the library desk.'],
    ['2024-07-02', 'callum', 'Harbour', ['ferry', 'Gannet Island'], 'Ferry operator backs down on fares',
        'After four months of protest, an adult return to Gannet Island drops to $7.80 from today, and a child return to $3.50. Bicycles still cost $2.00.
        The operator says that these fares will hold until further notice.'],
    ['2024-07-16', 'callum', 'Sport', ['regatta', 'rowing', 'Gannet Island'], 'Island crew takes the regatta cup',
        'The Gannet Island four won the Harbour Cup by half a length from the lifeboat crew.
        They rowed home afterwards, to save the fare.'],
    ['2024-07-23', 'ines', 'Culture', ['music'], 'Shanty choir records an album',
        'The Capstan Singers recorded fourteen songs in the old ice house, for its echo.
        Sales will go to the lifeboat station.'],
    ['2024-08-06', 'ines', 'Food', ['reviews', 'fishing'], 'Supper at the Blue Buoy',
        'The menu is whatever came ashore that day, chalked on an oar. We had dressed crab and grilled mackerel, and would again.
        Book ahead, as there are only six tables.'],
    ['2024-08-13', 'felix', 'Nature', ['Gannet Island'], 'Seal pups arrive early',
        'The first grey seal pups were seen on the north beach of Gannet Island three weeks earlier than usual.
        Keep your distance, and keep dogs on a lead.'],
    ['2024-08-27', 'marian', 'Opinion', ['parking', 'market'], 'Market Square is quieter now',
        'Three months of parking charges have given us a tidy square with nobody in it.
        The council should make market days free before more stalls leave.'],
    ['2024-09-10', 'priya', 'Harbour', ['sea wall'], 'Work begins on the sea wall',
        'The first of 900 granite blocks was lowered into place on Monday.
        Lorries will use Capstan Lane between eight and four.'],
    ['2024-09-17', 'owen', 'Schools', ['football'], 'Academy opens its new pitch',
        'The all-weather pitch is ready, a year late and very green.
        Clubs can hire it in the evenings.'],
    ['2024-09-24', 'priya', 'Council', ['parking', 'market'], 'Market days to be free for parking',
        'Parking in Market Square will be free on Wednesdays and Saturdays, councillors agreed without a vote.
        On other days the charge rises to $1.50 an hour.'],
    ['2024-10-08', 'ines', 'Culture', ['Lantern Festival', 'volunteers'], 'Lantern Festival route announced',
        'The procession on November 9 will leave the library at six and end on the slipway, avoiding the promenade.
        Lantern workshops run each Saturday at the Net Loft.'],
    ['2024-10-15', 'callum', 'Sport', ['football'], 'Rovers go top of the league',
        'A 4-0 win at Stannet Bridge puts Rovers first for the first time in nine seasons.
        Keeper Milo Varga has not let in a goal since August.'],
    ['2024-10-22', 'ines', 'Food', ['recipes', 'market'], 'What to do with too many apples',
        'Chutney takes four pounds of them, and asks only for onions, vinegar, sugar and an afternoon.
        The community press will juice the rest at the Saturday market.'],
    ['2024-10-29', 'tobias', 'Harbour', ['ferry', 'storms'], 'Winter ferry timetable starts',
        'The last boat from Gannet Island now leaves at a quarter past five. Fares are unchanged.
        Crossings are called off when the wind passes force seven.'],
];
