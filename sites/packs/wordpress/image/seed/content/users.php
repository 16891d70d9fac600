<?php
// By login: name, role, email address, biography.

return [
    'marian' => ['Marian Holt', 'administrator', 'marian@courier.example', 'Marian founded the Courier and still delivers it to the island.'],
    'tobias' => ['Tobias Finch', 'editor', 'newsdesk@courier.example', 'Tobias runs the news desk.'],
    'priya' => ['Priya Raman', 'author', 'p.raman@courier.example', 'Priya reports on the council and the schools.'],
    'callum' => ['Callum Reed', 'author', 'quayside@courier.example', 'Callum covers the harbour and anything played with a ball.'],
    'ines' => ['Ines Duarte', 'author', 'kitchen@courier.example', 'Ines writes about food and the arts.'],
    'felix' => ['Felix Marsh', 'author', 'fieldnotes@courier.example', 'Felix counts birds.'],
    'owen' => ['Owen Pike', 'contributor', 'owen.pike@mail.example', 'Owen is in his last year at Wrenhaven Academy.'],
    'greta' => ['Greta Lindqvist', 'contributor', 'greta.l@mail.example', 'Greta keeps the town archive.'],
    'hazel' => ['Hazel Moss', 'subscriber', 'hazel.moss@mail.example', ''],
    'dennis' => ['Dennis Okafor', 'subscriber', 'd.okafor@mail.example', ''],
];
