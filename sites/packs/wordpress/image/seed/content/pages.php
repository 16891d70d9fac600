<?php
// By title: text, then any parent or status.

return [
    'About' => ['The Courier is the community paper of Wrenhaven, a harbour town of 6,200 people between the Salt Marsh and Gannet Island.
        It is owned by its readers and written by a small <a href="/about/our-team/">team</a>.'],
    'Our team' => ['Marian Holt is the publisher, and Tobias Finch runs the news desk.
        Our reporters are Priya Raman, Callum Reed, Ines Duarte and Felix Marsh. Owen Pike and Greta Lindqvist contribute.', 'parent' => 'About'],
    'Corrections' => ['We correct mistakes in the article itself, as soon as we know of them.
        Please <a href="/contact/">tell us</a> if you find one.', 'parent' => 'About'],
    'Contact' => ['<h2>The newsroom</h2>
        Find us above the chandlery at 14 Capstan Lane, Wrenhaven. The door is open on weekdays from 9 to 5.
        <h2>By telephone</h2>
        Call the news desk on <strong>555-0142</strong>, or the advertising desk on <strong>555-0143</strong>.'],
    'Advertise' => ['A notice in the Courier reaches 2,400 households.
        <h2>Rates</h2>
        A small notice costs <strong>$18</strong> a week, a quarter page <strong>$65</strong> and a full page <strong>$210</strong>.
        Send your copy by noon on Tuesday. Our <a href="/contact/">contact page</a> has the address.'],
    'Write for us' => ['We welcome articles of up to 600 words about life in the town.
        Contributors submit their work for review, and an editor publishes it.'],
    'Comment rules' => ['Disagree as much as you like, but be civil.
        A first comment waits for a moderator. Advertising is marked as spam.'],
    'Printed edition' => ['Where to pick up a paper copy. The list of shops is still to come.', 'status' => 'draft'],
];
