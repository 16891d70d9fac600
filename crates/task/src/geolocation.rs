//! The position that a task gives its browser.

use tiltyard_model::Geolocation;

use crate::fields::Table;

pub(crate) fn read(table: &Table) -> Option<Geolocation> {
    let degrees = |key, most: f64| {
        table.required(key, |angle| {
            let within = angle.value.as_f64().filter(|degrees| degrees.abs() <= most);
            within.or_else(|| angle.must_be(&format!("a number from -{most} to {most}")))
        })
    };
    let (latitude, longitude) = (degrees("latitude", 90.0), degrees("longitude", 180.0));
    Some(Geolocation { latitude: latitude?, longitude: longitude? })
}
