<?php
// Posts that visitors cannot see, in the form of posts.php. Scheduled dates are far enough ahead to stay so.

return [
    ['2024-09-03', 'callum', 'Harbour', ['fishing'], 'Dredging plan for the inner harbour',
        'The inner harbour has lost a metre of depth in ten years. A dredger could clear it in six weeks.', 'status' => 'draft'],
    ['2024-10-01', 'priya', 'Council', ['budget'], 'Allotment rents under review',
        'Plot holders have paid the same rent since 2009. A report suggests doubling it.', 'status' => 'draft'],
    ['2024-10-10', 'ines', 'Food', ['recipes'], 'Mulled cider for the festival',
        'Warm the cider with cloves, ginger and a sliced orange. Do not let it boil.', 'status' => 'draft'],
    ['2024-10-17', 'callum', 'Sport', ['rowing'], 'Rowing club seeks a new boathouse',
        'The roof leaks, and the new boat is longer than the shed.', 'status' => 'draft'],
    ['2024-10-21', 'owen', 'Schools', ['music'], 'Academy band plans a winter concert',
        'The band has thirty players and one tuba, which they share.', 'status' => 'draft'],
    ['2024-10-24', 'greta', 'Culture', ['history', 'storms'], 'The great flood of 1927',
        'A brass mark on the door of the Town Hall shows how high the water came.', 'status' => 'pending'],
    ['2024-10-28', 'owen', 'Sport', ['football'], 'Girls team wins its first match',
        'The Academy girls beat Oxmere 2-1 on the new pitch.', 'status' => 'pending'],
    ['2024-10-30', 'marian', 'Opinion', [], 'Notes for the annual meeting',
        'Subscriptions are up by sixty. The printer needs replacing.', 'status' => 'private'],
    ['2068-05-01', 'greta', 'Culture', ['history', 'lighthouse'], 'Gannet Light turns two hundred',
        'Written in 2024, for whoever is reading on the day.', 'status' => 'future'],
    ['2024-08-20', 'tobias', 'Uncategorized', [], 'Layout test',
        'Checking how a long headline wraps.', 'status' => 'trash'],
];
