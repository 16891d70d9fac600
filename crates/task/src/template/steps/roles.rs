//! The roles that elements can have, so that a misspelt one is found without a browser.

use crate::{Place, did_you_mean};

/// Those that the browser's page script gives.
const ROLES: &str = "* alert alertdialog application article Audio banner blockquote button Canvas \
    caption cell checkbox ColorWell columnheader combobox complementary contentinfo Date DateTime \
    definition deletion dialog DisclosureTriangle document feed figure form generic grid gridcell \
    group heading Iframe image InputTime insertion LabelText link list listbox listitem log main \
    marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option \
    paragraph progressbar radio radiogroup region RootWebArea row rowgroup rowheader scrollbar \
    search searchbox separator slider spinbutton StaticText status switch tab table tablist \
    tabpanel term textbox timer toolbar tooltip tree treegrid treeitem Video";

/// The tags and everyday words that people write for a role.
const OTHER_NAMES: [(&str, &str); 7] = [
    ("link", "a anchor"),
    ("textbox", "input textarea field"),
    ("combobox", "select dropdown"),
    ("heading", "h1 h2 h3 h4 title"),
    ("row", "tr"),
    ("cell", "td"),
    ("StaticText", "text span"),
];

pub(super) fn warn_if_unknown(role: &str, place: &Place) {
    if ROLES.split(' ').any(|known| known.eq_ignore_ascii_case(role)) {
        return;
    }
    let meant = OTHER_NAMES.iter().find(|(_, names)| names.split(' ').any(|name| name == role));
    let hint = meant.map(|(meant, _)| format!("did you mean `{meant}`?"));
    let hint = hint.or_else(|| did_you_mean(role, ROLES.split(' '))).unwrap_or_else(|| {
        let usual = "give a role such as `link`, `button` or `textbox`, or `*` for any";
        match role.starts_with(['#', '.', '/', '[']) {
            true => format!("{usual}; steps take no CSS or XPath"),
            false => format!("{usual}, and its text as `name = \"{role}\"`"),
        }
    });
    place.problem(format!("no element has the role `{role}`")).hint(hint).warn();
}
