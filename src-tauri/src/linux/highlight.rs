//! Draws where a watched agent is about to act. It paints over the window's picture of the page,
//! so neither the page nor its screenshots hold any of it.

use std::f64::consts::TAU;

use tiltyard_model::{Rect, Viewport};

/// The app's accent. A white edge keeps it plain on any page.
const COLOUR: (f64, f64, f64) = (79.0 / 255.0, 70.0 / 255.0, 229.0 / 255.0);
const LINE: f64 = 3.5;
const EDGE: f64 = 2.0;
const PADDING: f64 = 4.0;
const RING: f64 = 16.0;
const ARROW: f64 = 18.0;

/// The canvas is in the page's CSS pixels.
pub fn draw(canvas: &cairo::Context, mark: Rect, viewport: Viewport) -> Result<(), cairo::Error> {
    let (right, bottom) = (f64::from(viewport.width), f64::from(viewport.height));
    let Rect { x, y, width, height } = mark;
    let (middle_x, middle_y) = (x + width / 2.0, y + height / 2.0);
    let is_in_view = x + width >= 0.0 && y + height >= 0.0 && x < right && y < bottom;
    let mut opacity = 0.14;
    if !is_in_view {
        // Scrolling to it would change the page for an action that may never be taken.
        let inside = |at: f64, most: f64| at.min(most - 2.0 * ARROW).max(2.0 * ARROW);
        let (at_x, at_y) = (inside(middle_x, right), inside(middle_y, bottom));
        trace_arrow(canvas, at_x, at_y, (middle_y - at_y).atan2(middle_x - at_x));
        opacity = 1.0;
    } else if width == 0.0 && height == 0.0 {
        for radius in [RING, 1.5] {
            canvas.new_sub_path();
            canvas.arc(x, y, radius, 0.0, TAU);
        }
    } else {
        canvas.rectangle(x - PADDING, y - PADDING, width + 2.0 * PADDING, height + 2.0 * PADDING);
    }
    let (red, green, blue) = COLOUR;
    canvas.set_line_join(cairo::LineJoin::Round);
    canvas.set_source_rgb(1.0, 1.0, 1.0);
    canvas.set_line_width(LINE + 2.0 * EDGE);
    canvas.stroke_preserve()?;
    canvas.set_source_rgba(red, green, blue, opacity);
    canvas.fill_preserve()?;
    canvas.set_source_rgb(red, green, blue);
    canvas.set_line_width(LINE);
    canvas.stroke()
}

fn trace_arrow(canvas: &cairo::Context, x: f64, y: f64, heading: f64) {
    for (turn, reach) in [(0.0, 1.0), (0.38, 1.1), (0.5, 0.3), (0.62, 1.1)] {
        let (sine, cosine) = (heading + turn * TAU).sin_cos();
        canvas.line_to(x + cosine * reach * ARROW, y + sine * reach * ARROW);
    }
    canvas.close_path();
}
