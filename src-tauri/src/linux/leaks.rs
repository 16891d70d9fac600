//! What WebKit leaves behind of a view.

use gtk::prelude::*;
use webkit2gtk as wk;

/// A view has a hidden text view that translates key bindings. WebKitGTK 2.50 forgets it without
/// taking it out, which loses 20 KB each time.
pub(super) fn free_wholly_on_destroy(view: &wk::WebView) {
    view.forall(|child| {
        if let Some(translator) = child.downcast_ref::<gtk::TextView>().cloned() {
            view.connect_destroy(move |_| translator.unparent());
        }
    });
}
