<?php
// By title: the post that features it, and its colours from the sky down.

return [
    'The sound at dawn' => ['Ferry fares to rise in March', [0xF6D8B8, 0x8FB3C7, 0x5D8AA8, 0x35607F]],
    'The marsh in spring' => ['Avocets nest on Tern Scrape', [0xDCEBF2, 0xB5C98A, 0x7FA5B5, 0x6C8A4B]],
    'The estuary at dusk' => ['Lantern Festival route announced', [0x33375E, 0xD98A4E, 0x4B4F7C, 0x22253F]],
];
