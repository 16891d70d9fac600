//! Fits a fixed viewport into the area that the UI has for it.

use serde::Deserialize;
use tiltyard_model::Viewport;

/// In the UI's CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// In the toolkit's pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// Of those pixels to one of the page's.
    pub scale: f64,
}

impl Placement {
    pub fn unscaled(viewport: Viewport) -> Self {
        Self::scaled(viewport, 1.0)
    }

    /// The largest that fits and leaves the viewport exact, centred. `ui_scale` is the toolkit's
    /// pixels to one of the UI's. `None` if the area is too small to show anything.
    pub fn within(area: Area, ui_scale: f64, viewport: Viewport) -> Option<Self> {
        let (width, height) = (f64::from(viewport.width), f64::from(viewport.height));
        let most = (area.width / width).min(area.height / height).min(1.0) * ui_scale;
        // Best is a scale that gives whole pixels. Failing that, the spare fraction of a pixel must
        // be less than one of the page's, which then rounds it away.
        let steps = f64::from(greatest_common_divisor(viewport.width, viewport.height));
        let scale = if steps >= 20.0 {
            (most * steps + SLACK).floor() / steps
        } else {
            let widths = (1..=(most * width + SLACK) as u32).rev();
            let is_exact = |scale: &f64| (height * scale - SLACK).ceil() / scale < height + 0.9;
            widths.map(|shown| f64::from(shown) / width).find(is_exact)?
        };
        let placed = Self::scaled(viewport, scale);
        let centre = |start: f64, room: f64, size: i32| {
            ((start + room / 2.0) * ui_scale - f64::from(size) / 2.0).round() as i32
        };
        (scale >= LEAST_SCALE).then(|| Self {
            x: centre(area.x, area.width, placed.width),
            y: centre(area.y, area.height, placed.height),
            ..placed
        })
    }

    fn scaled(viewport: Viewport, scale: f64) -> Self {
        let size = |css: u32| (f64::from(css) * scale - SLACK).ceil() as i32;
        Self { x: 0, y: 0, width: size(viewport.width), height: size(viewport.height), scale }
    }
}

/// Forgives the rounding errors of floating point and of the UI's layout.
const SLACK: f64 = 0.005;
const LEAST_SCALE: f64 = 0.1;

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(size: [f64; 2], ui_scale: f64, viewport: [u32; 2]) -> Option<[i32; 4]> {
        let area = Area { x: 100.0, y: 40.0, width: size[0], height: size[1] };
        let viewport = Viewport { width: viewport[0], height: viewport[1] };
        Placement::within(area, ui_scale, viewport).map(|at| [at.x, at.y, at.width, at.height])
    }

    #[test]
    fn the_site_takes_the_largest_exact_size_that_fits() {
        assert_eq!(place([1024.0, 576.0], 1.0, [1280, 720]), Some([100, 40, 1024, 576]));
        assert_eq!(place([1030.0, 700.0], 1.0, [1280, 720]), Some([103, 102, 1024, 576]));
        assert_eq!(place([1480.0, 920.0], 1.0, [1280, 720]), Some([200, 140, 1280, 720]));
        assert_eq!(place([1024.0, 576.0], 1.25, [1280, 720]), Some([125, 50, 1280, 720]));
        assert_eq!(place([683.0, 384.0], 1.0, [1366, 768]), Some([100, 40, 683, 384]));
    }

    #[test]
    fn a_useless_area_shows_nothing() {
        for size in [[0.0, 0.0], [-5.0, 400.0], [60.0, 30.0]] {
            assert_eq!(place(size, 1.0, [1280, 720]), None);
            assert_eq!(place(size, 1.0, [1366, 768]), None);
        }
    }
}
