SELECT '{"sea":' || (SELECT json_quote(sea) FROM maps_region)
    || ',"counties":[' || (SELECT group_concat('[' || place_id || ',' || outline || ']') FROM maps_counties)
    || '],"shapes":[' || (SELECT group_concat('["' || kind || '",' || line || ']') FROM maps_shapes)
    || '],"roads":[' || (
        SELECT group_concat('["' || kind || '",' || line || ',' || json_quote(name) || ',' || is_one_way || ']')
        FROM maps_roads)
    || '],"themes":' || (SELECT json_group_object(slug, theme) FROM maps_categories)
    || ',"places":' || (SELECT json_group_array(json_array(id, name, category, x, y, is_notable)) FROM maps_places)
    || '}'
