-- Positions are whole metres east (x) and south (y) of the region's north-west corner. A line or an
-- outline is a JSON array of x, y, x, y… No visit changes any of these tables.

CREATE TABLE maps_region (
    id INTEGER PRIMARY KEY,
    -- Tells this region from those of other seeds.
    edition TEXT NOT NULL,
    name TEXT NOT NULL,
    sea TEXT NOT NULL,
    capital_town_id INTEGER NOT NULL,
    north REAL NOT NULL,
    west REAL NOT NULL
);

CREATE TABLE maps_counties (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    place_id INTEGER NOT NULL,
    seat_town_id INTEGER NOT NULL,
    population INTEGER NOT NULL,
    area_km2 INTEGER NOT NULL,
    is_coastal INTEGER NOT NULL,
    outline TEXT NOT NULL
);

-- Each border has a row in either direction.
CREATE TABLE maps_county_borders (
    county_id INTEGER NOT NULL,
    neighbour_id INTEGER NOT NULL,
    metres INTEGER NOT NULL,
    PRIMARY KEY (county_id, neighbour_id)
);

CREATE TABLE maps_towns (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('city', 'town', 'village')),
    place_id INTEGER NOT NULL,
    county_id INTEGER NOT NULL,
    population INTEGER NOT NULL,
    is_coastal INTEGER NOT NULL,
    river TEXT
);

CREATE TABLE maps_categories (
    slug TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    plural TEXT NOT NULL,
    theme TEXT NOT NULL,
    is_errand INTEGER NOT NULL
);

CREATE TABLE maps_brands (
    name TEXT PRIMARY KEY,
    category TEXT NOT NULL,
    owner TEXT NOT NULL
);

CREATE TABLE maps_places (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- Finds this place and no other: its name, with its street address if the name is shared.
    label TEXT NOT NULL,
    category TEXT NOT NULL,
    brand TEXT,
    town_id INTEGER,
    county_id INTEGER NOT NULL,
    house_number INTEGER,
    street TEXT,
    postcode TEXT,
    address TEXT NOT NULL,
    phone TEXT,
    website TEXT,
    hours TEXT,
    operator TEXT,
    -- A cuisine, a sport, an airport's class or the like.
    detail TEXT,
    rating_tenths INTEGER,
    latitude REAL NOT NULL,
    longitude REAL NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    -- Routes start and end this far along this road.
    road_id INTEGER NOT NULL,
    road_metres INTEGER NOT NULL,
    is_notable INTEGER NOT NULL,
    is_hub INTEGER NOT NULL,
    -- What searches look in, with a space before and after each word.
    name_words TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE INDEX maps_places_by_category ON maps_places (category, town_id);
CREATE INDEX maps_places_by_brand ON maps_places (brand) WHERE brand IS NOT NULL;
CREATE INDEX maps_places_by_label ON maps_places (label COLLATE NOCASE);
CREATE INDEX maps_places_by_name ON maps_places (name_words);
CREATE INDEX maps_hubs ON maps_places (is_hub) WHERE is_hub;

-- One stretch between two junctions.
CREATE TABLE maps_roads (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    from_junction INTEGER NOT NULL,
    to_junction INTEGER NOT NULL,
    is_one_way INTEGER NOT NULL,
    metres INTEGER NOT NULL,
    line TEXT NOT NULL
);

-- What is only drawn: water, woods, lawns, runways and built-up land.
CREATE TABLE maps_shapes (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, line TEXT NOT NULL);

-- The fastest routes, as the directions page finds them: from each hub to every other hub, and from
-- some hubs to the five of each errand, and two of each chain, that are nearest by any measure.
CREATE TABLE maps_routes (
    from_id INTEGER NOT NULL,
    to_id INTEGER NOT NULL,
    straight_metres INTEGER NOT NULL,
    foot_seconds INTEGER NOT NULL,
    foot_metres INTEGER NOT NULL,
    bike_seconds INTEGER NOT NULL,
    bike_metres INTEGER NOT NULL,
    car_seconds INTEGER NOT NULL,
    car_metres INTEGER NOT NULL,
    PRIMARY KEY (from_id, to_id)
);

-- The same with a row for each mode, and with minutes and kilometres rounded as pages round them.
CREATE VIEW maps_trips AS
SELECT *, max(1, (seconds + 30) / 60) AS minutes,
    CASE WHEN metres < 995 THEN (metres + 5) / 10 / 100.0 ELSE (metres + 50) / 100 / 10.0 END AS km
FROM (
    SELECT from_id, to_id, 'foot' AS mode, foot_seconds AS seconds, foot_metres AS metres FROM maps_routes
    UNION ALL SELECT from_id, to_id, 'bike', bike_seconds, bike_metres FROM maps_routes
    UNION ALL SELECT from_id, to_id, 'car', car_seconds, car_metres FROM maps_routes
);

-- A hub's nearest place of a category or brand, where a straight line and all three modes clearly agree.
CREATE TABLE maps_nearest (
    from_id INTEGER NOT NULL,
    category TEXT NOT NULL,
    brand TEXT,
    place_id INTEGER NOT NULL
);
CREATE INDEX maps_nearest_by_hub ON maps_nearest (from_id);
