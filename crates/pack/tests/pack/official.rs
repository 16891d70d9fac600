//! The packs for WebArena's images. Nothing here downloads or starts one.

use tiltyard_pack::{Pack, Packs};
use tiltyard_task::WEBARENA_SITES;

const CLASSIC: [&str; 5] = ["shopping", "shopping_admin", "reddit", "gitlab", "wikipedia"];

fn shipped(name: &str) -> &'static Pack {
    Packs::shipped().get(name).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Each with the site that it must offer.
fn official() -> impl Iterator<Item = (&'static str, &'static Pack)> {
    let verified = CLASSIC.into_iter().chain(["map"]);
    let verified = verified.map(|site| (site, shipped(&format!("verified-{site}"))));
    CLASSIC.into_iter().map(|site| (site, shipped(site))).chain(verified)
}

#[test]
fn each_offers_its_site_at_the_address_that_task_files_assume() {
    for (site, pack) in official() {
        let known = WEBARENA_SITES.iter().find(|known| known.name == site).unwrap();
        assert_eq!([&pack.site, &pack.address], [site, known.address], "{}", pack.name);
    }
}

#[test]
fn none_downloads_unasked_or_claims_to_be_proven() {
    for (_, pack) in official() {
        assert!(pack.disk_bytes > 0, "{}", pack.name);
        assert!(pack.description.contains("has not been run against the official image"));
        assert!(pack.description.contains(&format!("`tiltyard sites check {}`", pack.name)));
    }
}

#[test]
fn each_site_that_changes_has_its_login_and_a_proof() {
    for (site, pack) in official() {
        let wanted = match site {
            "shopping" => Some(("emma.lopez@gmail.com", "/customer/account/login/")),
            "shopping_admin" => Some(("admin", "")),
            "reddit" => Some(("MarvelsGrantMan136", "/login")),
            "gitlab" => Some(("byteblaze", "/users/sign_in")),
            _ => None,
        };
        let page = pack.login.as_ref().and_then(|it| it.page_url.strip_prefix(&pack.address));
        let account = pack.accounts.first().map(|account| account.name.as_str());
        assert_eq!(account.zip(page), wanted, "{}", pack.name);
        assert_eq!([pack.proof.is_some(), !pack.read_only], [wanted.is_some(); 2], "{}", pack.name);
    }
}

#[test]
fn magento_is_told_its_origin_and_not_the_admin_path() {
    for name in ["shopping_admin", "verified-shopping_admin"] {
        let setup = shipped(name).setup[0].arguments.join(" ");
        assert!(
            setup.contains("http://localhost:7780") && !setup.contains("7780/admin"),
            "{setup}"
        );
    }
}

#[test]
#[cfg(unix)]
fn every_script_is_one_that_a_shell_can_read() {
    for (_, pack) in official() {
        let container = pack.web().0;
        let proof = pack.proof.as_ref().map(|proof| &proof.change);
        let commands =
            pack.setup.iter().chain(&container.ready).chain(&container.stop).chain(proof);
        for arguments in commands.map(|it| &it.arguments).chain([&container.command]) {
            if arguments.first().is_some_and(|program| program == "sh") {
                let mut read_only = std::process::Command::new("sh");
                let status = read_only.arg("-n").args(&arguments[1..]).status().unwrap();
                assert!(status.success(), "{}: {arguments:?}", pack.name);
            }
        }
    }
}

#[test]
fn no_shop_is_used_before_its_search_works() {
    for (_, pack) in official().filter(|(site, _)| site.starts_with("shopping")) {
        let ready = pack.web().0.ready.as_ref().unwrap().arguments.join(" ");
        assert!(ready.contains(":9200/_cluster/health"), "{}", pack.name);
    }
}
