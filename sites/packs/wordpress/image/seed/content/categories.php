<?php
// By name: parent, description.

return [
    'News' => ['', 'What happened in Wrenhaven.'],
    'Council' => ['News', 'Decisions from the Town Hall.'],
    'Harbour' => ['News', 'Boats, fares and the sea wall.'],
    'Schools' => ['News', 'From the nursery to the Academy.'],
    'Culture' => ['', 'Stage, music, books and history.'],
    'Food' => ['', 'Where to eat and what to cook.'],
    'Sport' => ['', 'On the pitch and on the water.'],
    'Nature' => ['', 'The marsh through the year.'],
    'Opinion' => ['', 'What our writers think.'],
];
