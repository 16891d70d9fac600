//! The directions form, and the routes that it leads to.

use tiltyard_probe::{Page, Visitor};

use crate::{WORLD, url};

fn ask(visitor: &Visitor, from: &str, to: &str) -> Page {
    visitor.get(&url("/directions", &[("from", from), ("to", to), ("mode", "bike")]))
}

fn kilometres(shown: &str) -> f64 {
    let (amount, unit) = shown.split_once(' ').unwrap();
    amount.parse::<f64>().unwrap() / if unit == "m" { 1000.0 } else { 1.0 }
}

#[test]
fn pages_show_the_stored_figures_and_steps_that_add_up() {
    let visitor = WORLD.guest();
    let trips = "SELECT concat_ws(' ', '/directions/' || from_id || '/' || to_id || '/' || mode, minutes, km)
        FROM maps_trips WHERE (from_id * 7 + to_id) % 211 = 0";
    let trips = visitor.column::<String>(trips);
    assert!(trips.len() > 100);
    for trip in trips {
        let [path, minutes, km] = trip.split(' ').collect::<Vec<_>>()[..] else { panic!("{trip}") };
        let (page, minutes, km) =
            (visitor.get(path), minutes.parse::<i64>().unwrap(), km.parse::<f64>().unwrap());
        let hours = if minutes < 60 { String::new() } else { format!("{} h ", minutes / 60) };
        page.assert_says(&format!("Time: {hours}{} min", minutes % 60));
        let cells = page.body.split("</td></tr>").filter_map(|row| row.rsplit_once("<td>"));
        let steps: Vec<_> = cells
            .filter(|(_, cell)| cell.ends_with('m'))
            .map(|(_, cell)| kilometres(cell))
            .collect();
        let shown = page.body.split("Distance: ").nth(1).unwrap().split('<').next().unwrap();
        assert!((kilometres(shown) - km).abs() < 1e-9, "{trip}: {shown}");
        assert!(
            (steps.iter().sum::<f64>() - km).abs() <= 0.05 * (steps.len() + 1) as f64,
            "{trip}"
        );
        assert!(path.ends_with("car") || !page.body.contains("Highway"), "{trip}");
    }
}

#[test]
fn a_turn_is_named_for_the_side_that_the_line_bends_to() {
    let visitor = WORLD.guest();
    // Two doors round a corner from each other, where the second street leaves the end of the first.
    let corners = "SELECT '/directions/' || a.id || '/' || b.id || '/foot '
            || iif((r.line->>2 - (r.line->>0)) * (s.line->>3 - (s.line->>1))
                > (r.line->>3 - (r.line->>1)) * (s.line->>2 - (s.line->>0)), 'right', 'left') || ' onto ' || s.name
        FROM maps_places a JOIN maps_roads r ON r.id = a.road_id
        JOIN maps_roads s ON s.from_junction = r.to_junction AND s.name <> r.name
        JOIN maps_places b ON b.road_id = s.id
        WHERE a.category = 'restaurant' AND b.category = 'cafe' AND a.road_metres > 120 AND b.road_metres < 120";
    let corners = visitor.column::<String>(corners);
    assert!(corners.len() > 3);
    for corner in corners {
        let (path, turn) = corner.split_once(' ').unwrap();
        visitor.get(path).assert_says(&format!("Turn {turn}"));
    }
}

#[test]
fn an_end_may_be_a_name_an_address_coordinates_or_near_something() {
    let visitor = WORLD.guest();
    let from = "FROM maps_nearest n JOIN maps_places a ON a.id = from_id JOIN maps_places b ON b.id = place_id
        WHERE a.category = 'museum' AND n.brand NOT NULL AND n.category = 'cafe' LIMIT 1";
    let text = |column: &str| visitor.text(&format!("SELECT {column} {from}"));
    let route = text("'/directions/' || a.id || '/' || b.id || '/bike'");
    for to in [
        "b.label",
        "b.address",
        "b.latitude || ', ' || b.longitude",
        "b.brand || ' near ' || a.name",
    ] {
        assert_eq!(ask(&visitor, &text("upper(a.name)"), &text(to)).url, route, "{to}");
    }
}

#[test]
fn an_unclear_end_is_asked_about() {
    let visitor = WORLD.guest();
    let town = visitor.text("SELECT name FROM maps_towns LIMIT 1");
    let page = ask(&visitor, &town, "international airport");
    page.assert_says("Which “international airport” do you mean?");
    let choices = page.all(r#"class="name" href="([^"]+)""#);
    assert_eq!(choices.len(), 3);
    visitor.get(&choices[1]).assert_says("Time: ");
}

#[test]
fn a_bad_end_is_explained() {
    let visitor = WORLD.guest();
    let town = visitor.text("SELECT name FROM maps_towns LIMIT 1");
    ask(&visitor, &town, "").assert_says("Enter a destination.");
    ask(&visitor, &town, &town).assert_says("Choose a destination other than the start.");
    ask(&visitor, "<b>Atlantis", &town).assert_says("No place matches “<b>Atlantis”.");
    visitor.get(&url("/directions", &[("to", &town)])).assert_lacks("Enter a starting point.");
    for path in ["1/1/car", "1/2/boat", "0/2/car", "1/99999999999999999999/foot"] {
        assert_eq!(visitor.get(&format!("/directions/{path}")).status, 404, "{path}");
    }
}

#[test]
fn a_county_and_its_seat_are_no_distance_apart() {
    let visitor = WORLD.guest();
    let path = "SELECT '/directions/' || c.place_id || '/' || t.place_id || '/car'
        FROM maps_counties c JOIN maps_towns t ON t.id = seat_town_id";
    visitor.get(&visitor.text(path)).assert_says("Distance: 0 m");
}
