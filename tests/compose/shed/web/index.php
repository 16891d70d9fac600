<?php
$db = new mysqli(getenv('DB_HOST'), 'root', getenv('DB_PASSWORD'), 'shed');
echo '<title>The shed</title>';
foreach ($db->query('SELECT name FROM tools ORDER BY name') as $tool) {
    echo '<li>', htmlspecialchars($tool['name']);
}
