//! When two addresses are one page, and which links must never be followed twice.

use url::Url;

use crate::text::words;

/// Links that begin with one of these do something, and do not merely lead somewhere.
const DEEDS: &str = "accept add apply approve archive ban block buy cancel clear close confirm \
    create deactivate decline delete destroy disable dislike downvote duplicate enable flush \
    follow fork hide hold install invoice join leave like lock logoff logout mark merge move pay \
    pin place publish purchase purge refund reject remove reopen reorder report reset restore \
    revert revoke rollback save send ship signout spam star submit subscribe toggle trash undo \
    unfollow unstar unsubscribe unwatch update upvote vote watch";
/// The same words as nouns, where they name a part of a site.
const PLACES: [&str; 6] =
    ["merge request", "merge requests", "place", "report", "invoice", "archive"];
const DEED_PARAMETERS: &str = "action do cmd _method token form_key csrf _csrf nonce _wpnonce";
const NOISE: &str = "sid phpsessid jsessionid fbclid gclid _";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The same for every spelling of a page's address.
pub(super) fn key(address: &str) -> String {
    let Some(url) = Url::parse(address).ok().filter(Url::has_host) else { return address.into() };
    let mut segments: Vec<&str> = url.path().split('/').filter(|it| !it.is_empty()).collect();
    // Magento signs each address of its back office anew.
    if let Some(at) = segments.windows(2).position(|it| it[0] == "key" && it[1].len() >= 32) {
        segments.drain(at..at + 2);
    }
    segments.pop_if(|last| matches!(*last, "index.html" | "index.php"));
    let matters = |name: &str, value: &str| {
        let is_first_page = matches!((name, value), ("page" | "p", "1"));
        let is_noise = name.starts_with("utm_") || is_among(NOISE, &name.to_lowercase());
        !(value.is_empty() || is_first_page || is_noise)
    };
    let pairs = url.query_pairs().filter(|(name, value)| matters(name, value));
    let mut query: Vec<String> = pairs.map(|(name, value)| format!("{name}={value}")).collect();
    query.sort();
    // Only a script's route in the fragment makes another page.
    let route = url.fragment().filter(|it| it.starts_with(['/', '!'])).unwrap_or_default();
    format!("{}/{}?{}#{route}", url.authority(), segments.join("/"), query.join("&"))
}

/// The path and query, in which an address says what its page is about.
pub(super) fn telling_part(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return String::new() };
    let values = url.query_pairs().map(|(_, value)| value.into_owned());
    [url.path().to_owned()].into_iter().chain(values).collect::<Vec<_>>().join(" ")
}

/// The same for addresses that differ only in numbers and in their query.
pub(super) fn kind(address: &str) -> String {
    address.chars().take_while(|&c| c != '?').filter(|c| !c.is_ascii_digit()).collect()
}

pub(super) fn is_web(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

pub(super) fn host(address: &str) -> String {
    Url::parse(address).map(|url| url.authority().to_owned()).unwrap_or_default()
}

pub(super) fn label_may_change_state(label: &str) -> bool {
    let words: Vec<String> = words(label).collect();
    let start = |length: usize| words[..length.min(words.len())].join(" ");
    let is_place = PLACES.contains(&&*words.join(" ")) || PLACES[..2].contains(&&*start(2));
    let is_leaving = matches!(&*start(2), "log out" | "sign out" | "log off");
    is_leaving || is_among(DEEDS, &start(1)) && !is_place
}

pub(super) fn may_change_state(address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return true };
    // A longer segment is a title, and one with a capital is a name.
    let is_deed = |segment: &str| {
        let is_plain = words(segment).count() <= 3 && !segment.starts_with(char::is_uppercase);
        is_plain && label_may_change_state(segment)
    };
    let is_deed_parameter = |name: &str| is_among(DEED_PARAMETERS, name) || is_deed(name);
    url.path().split('/').any(is_deed) || url.query_pairs().any(|it| is_deed_parameter(&it.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_page_share_a_key() {
        let signed = format!("http://a.test/list/key/{}/?q=red+mug&sort=name", "f".repeat(64));
        for address in [
            "http://A.test:80/list/?sort=name&q=red%20mug",
            "http://a.test/list/index.php?q=red+mug&sort=name&page=1&min=&utm_source=x#top",
            &signed,
        ] {
            assert_eq!(key(address), key("http://a.test/list?q=red+mug&sort=name"), "{address}");
        }
        let others = ["/list", "/list?page=2", "/List", "/list#/cart", ":81/list", "/list?q=a"];
        let keys = others.map(|rest| key(&format!("http://a.test{rest}")));
        assert_eq!(std::collections::HashSet::from(keys).len(), others.len());
    }

    #[test]
    fn deeds_are_told_from_places() {
        let deeds = ["/logout", "/sign-out", "/cart/add/7", "/x?action=trash", "/x?delete=3"];
        let places = ["/a/b/merge-requests", "/place/12", "/wiki/Star_Harbor", "/search?q=delete"];
        for (paths, is_deed) in [(&deeds[..], true), (&places[..], false)] {
            for path in paths {
                assert_eq!(may_change_state(&format!("http://a.test{path}")), is_deed, "{path}");
            }
        }
        for label in ["Add to Cart", "Sign out", "Place order", "Delete", "Merge"] {
            assert!(label_may_change_state(label), "{label}");
        }
        for label in ["Merge requests 4", "Reports", "Address book", "My orders", ""] {
            assert!(!label_may_change_state(label), "{label}");
        }
    }
}
