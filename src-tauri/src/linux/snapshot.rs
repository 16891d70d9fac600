//! Screenshots. The main thread only copies the pixels; scaling and encoding happen elsewhere.

use std::error::Error;

use cairo::{Filter, Format, ImageSurface};
use gtk::{
    gdk::ffi::gdk_pixbuf_get_from_surface, gdk_pixbuf::Pixbuf, glib::translate::from_glib_full,
};
use tiltyard_browser::BrowserError;
use tiltyard_model::Viewport;
use webkit2gtk::{SnapshotOptions, SnapshotRegion, WebViewExt};

use super::{Tab, failed};

/// In the screen's pixels, which zoom and a dense display make differ from the page's.
pub struct Snapshot {
    pixels: Vec<u8>,
    width: i32,
    height: i32,
    stride: i32,
}

impl Tab {
    pub async fn snapshot(&self) -> Result<Snapshot, BrowserError> {
        let taken = self.view.snapshot_future(SnapshotRegion::Visible, SnapshotOptions::NONE);
        let surface = self.in_this_document(taken).await?.map_err(failed)?;
        let image =
            ImageSurface::try_from(surface).map_err(|_| failed("a snapshot had no pixels"))?;
        let mut pixels = Vec::new();
        image.with_data(|data| pixels = data.to_vec()).map_err(failed)?;
        Ok(Snapshot {
            pixels,
            width: image.width(),
            height: image.height(),
            stride: image.stride(),
        })
    }
}

impl Snapshot {
    pub fn into_png(self, viewport: Viewport) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
        let Self { pixels, width, height, stride } = self;
        let mut image =
            ImageSurface::create_for_data(pixels, Format::Rgb24, width, height, stride)?;
        let wanted = (viewport.width.try_into()?, viewport.height.try_into()?);
        if (width, height) != wanted {
            image = resize(&image, wanted)?;
        }
        let rgb = to_rgb(&image).ok_or("its pixels could not be read")?;

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, viewport.width, viewport.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&rgb)?;
        Ok(bytes)
    }
}

fn resize(image: &ImageSurface, (width, height): (i32, i32)) -> Result<ImageSurface, cairo::Error> {
    let resized = ImageSurface::create(Format::Rgb24, width, height)?;
    let canvas = cairo::Context::new(&resized)?;
    let ratio = |to: i32, from: i32| f64::from(to) / f64::from(from);
    canvas.scale(ratio(width, image.width()), ratio(height, image.height()));
    paint_smoothly(&canvas, image)?;
    Ok(resized)
}

/// Paints `source` at the canvas's scale, without fading its edges.
pub fn paint_smoothly(
    canvas: &cairo::Context,
    source: &cairo::Surface,
) -> Result<(), cairo::Error> {
    canvas.set_source_surface(source, 0.0, 0.0)?;
    canvas.source().set_filter(Filter::Bilinear);
    canvas.source().set_extend(cairo::Extend::Pad);
    canvas.paint()
}

/// The toolkit swaps the bytes, being optimised even when this program is not.
fn to_rgb(image: &ImageSurface) -> Option<Vec<u8>> {
    let (surface, width, height) = (image.to_raw_none(), image.width(), image.height());
    // SAFETY: given an image surface it only copies pixels, so it needs no main thread, which its
    // safe wrapper insists on. We own what it returns.
    let pixbuf: Option<Pixbuf> =
        unsafe { from_glib_full(gdk_pixbuf_get_from_surface(surface, 0, 0, width, height)) };
    let pixbuf = pixbuf?;
    let row_bytes = pixbuf.width() as usize * 3;
    let padded = pixbuf.read_pixel_bytes();
    let rows: Vec<_> =
        padded.chunks(pixbuf.rowstride() as usize).map(|row| &row[..row_bytes]).collect();
    Some(rows.concat())
}
