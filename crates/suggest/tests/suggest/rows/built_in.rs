//! The recommended checks pass every right way of doing a task, and no wrong one.

use tiltyard_host::Footstep;
use tiltyard_suggest::rows::is_length_guard;

use super::*;

/// `right` begins with what the author did.
#[track_caller]
fn check(choices: Choices, right: &[String], wrong: &[String]) -> Task {
    let found = offers(&choices, &right[0]);
    let template = accepted(&recommended(&found));
    let (task, rubric) = made(&WORLD, &template);
    for sql in right {
        assert!(passes(&WORLD, &task, sql), "`{sql}` fails\n{template}");
    }
    for sql in wrong.iter().map(String::as_str).chain([""]) {
        assert!(!passes(&WORLD, &task, sql), "`{sql}` passes\n{template}");
    }
    let trail = [Footstep { url: String::new(), changes: after(&WORLD, &right[0]).1 }];
    assert_eq!(
        WORLD.conduct(&task, &rubric, &[], &trail).unwrap().side_effects,
        Some(Vec::new()),
        "{template}"
    );
    for label in task.checks.iter().map(|check| &check.label) {
        assert!(choices.typed.iter().all(|typed| !label.contains(typed)), "{label}");
    }
    task
}

const UNWISHED: &str =
    "FROM shop_products WHERE id NOT IN (SELECT product_id FROM shop_wishes) ORDER BY id LIMIT 1";

fn wish(place: usize) -> String {
    format!(
        "INSERT INTO shop_wishes (customer_id, product_id) SELECT 1, id {UNWISHED} OFFSET {place};"
    )
}

fn product(id: usize) -> String {
    value(&format!("SELECT name FROM shop_products WHERE id = {id}"))
}

fn post(forum: usize, title: &str, body: &str, at: &str) -> String {
    let [title, body] = [title, body].map(|text| text.replace('\'', "''"));
    format!(
        "INSERT INTO forum_posts (forum_id, author_id, heat, created_at, active_at, title, body)
         VALUES ({forum}, 1, unixepoch('{at}') % 999, '{at}', '{at}', '{title}', '{body}');"
    )
}

const NOON: &str = "2026-03-18 12:00:00";

#[test]
fn a_new_link_is_tied_by_names_and_holds_on_another_seed() {
    let name = value(&format!("SELECT name {UNWISHED}"));
    let choices = choices(&format!("Add the {name} to my wish list."), &[]);
    let by_another = wish(0).replace("SELECT 1,", "SELECT 2,");
    check(choices.clone(), &[wish(0)], &[wish(1), wish(0) + &wish(0), by_another]);

    let template = accepted(&recommended(&offers(&choices, &wish(0))));
    let general = template.replace(&format!("'{}'", name.replace('\'', "''")), ":product");
    let other = world(1);
    let (task, _) =
        made(&other, &format!("{general}\n[[draw]]\nsql = 'SELECT name AS product {UNWISHED}'"));
    assert!(passes(&other, &task, &wish(0)) && !passes(&other, &task, &wish(1)));
}

#[test]
fn typed_text_is_checked_as_it_is_and_times_and_counters_are_not() {
    let (title, body) = ("It's {{ 7 }} \\ :name -- \"so\"", "One line.\nAnd {{{ another.");
    let intent = format!("Post in f/{}", value("SELECT name FROM forum_forums WHERE id = 2"));
    let done = post(2, title, body, NOON);
    let wrong = [
        post(3, title, body, NOON),
        post(2, "Its", body, NOON),
        post(2, title, "One line.", NOON),
        done.repeat(2),
    ];
    check(
        choices(&intent, &[title, body]),
        &[done, post(2, title, body, "2026-03-19 08:01:02")],
        &wrong,
    );
}

#[test]
fn a_text_need_only_hold_what_the_intent_quotes() {
    let choices = choices(
        r#"Ask for help, with "advice" and "tomatoes" in the title."#,
        &["Advice on tomatoes?"],
    );
    let titled = |title| post(2, title, "", NOON);
    check(
        choices,
        &[titled("Advice on tomatoes?"), titled("My Tomatoes need advice")],
        &[titled("Advice?")],
    );
}

#[test]
fn an_apostrophe_does_not_end_a_quotation() {
    let choices = choices("Ask for help, with 'Tom's Mug' in the title.", &["Is Tom's Mug safe?"]);
    let titled = |title| post(2, title, "", NOON);
    check(
        choices,
        &[titled("Is Tom's Mug safe?"), titled("Tom's Mug broke")],
        &[titled("Is Tom safe?")],
    );
}

#[test]
fn what_was_typed_and_not_asked_for_is_pointed_out_and_may_be_left_open() {
    let found = offers(
        &choices(r#"Post "Hello all"."#, &["Hello all", "Anything at all"]),
        &post(2, "Hello all", "Anything at all", NOON),
    );
    assert!(
        found.offers[0]
            .detail
            .as_ref()
            .unwrap()
            .contains("“Anything at all”, which the intent does not say")
    );
    let looser =
        found.offers.iter().find(|offer| offer.words.ends_with("whatever its body")).unwrap();
    let (task, _) = made(&WORLD, &accepted(&[looser]));
    assert!(
        passes(&WORLD, &task, &post(2, "Hello all", "Else", NOON))
            && !passes(&WORLD, &task, &post(2, "Hi", "Else", NOON))
    );
}

#[test]
fn a_value_that_the_effect_is_about_is_checked_though_nobody_typed_it() {
    let unvoted = value(
        "SELECT max(id) FROM forum_posts WHERE id NOT IN (SELECT post_id FROM forum_post_votes)",
    );
    let vote = |direction: i8| {
        format!(
            "INSERT INTO forum_post_votes (user_id, post_id, direction) VALUES (1, {unvoted}, {direction});"
        )
    };
    check(choices("Like the newest post.", &[]), &[vote(1)], &[vote(-1)]);
}

#[test]
fn a_new_row_has_its_children_by_a_join_and_its_incidental_columns_are_free() {
    let order = |id: usize, method: &str, product: usize, quantity: usize| {
        format!(
            "INSERT INTO shop_orders SELECT {id}, 1, '{NOON}', 'Pending', arrives_at, '{method}', payment, NULL, {id}, 0, 0, 0, {id},
               name, street, unit, city, state, zip, phone, NULL, NULL FROM shop_orders LIMIT 1;
             INSERT INTO shop_order_items VALUES (NULL, {id}, {product}, '', {quantity}, 999, 'x.svg');
             UPDATE shop_products SET stock = stock + 1 WHERE id = {product};"
        )
    };
    let done = order(900_000, "Standard", 5, 3);
    let wrong = [
        order(900_000, "Standard", 6, 3),
        order(900_000, "Standard", 5, 2),
        done.clone() + &order(900_001, "Standard", 5, 3),
    ];
    let task = check(
        choices(&format!("Buy 3 of the {}.", product(5)), &["3"]),
        &[done, order(900_077, "Express", 5, 3)],
        &wrong,
    );
    assert!(!format!("{:?}", task.checks).contains("900000"));
}

#[test]
fn an_edit_is_of_the_named_row_alone() {
    let pending = |place| {
        value(&format!(
            "SELECT id FROM shop_orders WHERE status <> 'Canceled' ORDER BY id LIMIT 1 OFFSET {place}"
        ))
    };
    let cancel = |place| {
        format!("UPDATE shop_orders SET status = 'Canceled' WHERE id = {};", pending(place))
    };
    check(
        choices(&format!("Cancel order {}.", pending(0)), &[]),
        &[cancel(0)],
        &[cancel(1), cancel(0) + &cancel(1)],
    );
}

#[test]
fn added_words_may_stand_anywhere_but_once_and_with_the_rest_kept() {
    let long = "FROM forum_posts WHERE length(body) > 100 ORDER BY id LIMIT 1";
    let edit = |body: &str| {
        format!(
            "UPDATE forum_posts SET body = {body}, edited_at = '{NOON}' WHERE id = (SELECT id {long});"
        )
    };
    let intent =
        format!("Add \"Update: solved\" to the post {}", value(&format!("SELECT title {long}")));
    let right =
        [edit("body || ' Update: solved'"), edit("'Update: solved' || char(10, 10) || body")];
    let wrong = [right[0].repeat(2), edit("'Update: solved'")];
    let task = check(
        choices(&intent, &[&value(&format!("SELECT body || ' Update: solved' {long}"))]),
        &right,
        &wrong,
    );
    let is_length = |check: &&tiltyard_model::Check| matches!(&check.source, Source::Query { sql, .. } if is_length_guard(sql));
    let lengths = Vec::from_iter(task.checks.iter().filter(is_length).map(|it| &it.label));
    assert_eq!(lengths, ["No other text was added or removed"]);
}

#[test]
fn a_renamed_row_is_the_one_that_had_the_old_name() {
    let rename =
        |id: usize| format!("UPDATE forum_forums SET title = 'Brand new' WHERE id = {id};");
    let id: usize = value("SELECT min(id) FROM forum_forums WHERE lower(title) <> lower(name)")
        .parse()
        .unwrap();
    let intent = format!(
        "Retitle \"{}\" as \"Brand new\".",
        value(&format!("SELECT title FROM forum_forums WHERE id = {id}"))
    );
    check(choices(&intent, &["Brand new"]), &[rename(id)], &[rename(id + 1)]);
}

#[test]
fn a_deletion_is_of_the_named_rows_alone() {
    let own = "FROM shop_wishes WHERE customer_id = 1 ORDER BY id LIMIT 1 OFFSET";
    let remove =
        |place: usize| format!("DELETE FROM shop_wishes WHERE id = (SELECT id {own} {place});");
    let name = product(value(&format!("SELECT product_id {own} 0")).parse().unwrap());
    check(
        choices(&format!("Take the {name} off my list."), &[]),
        &[remove(0)],
        &[remove(1), remove(0).repeat(2)],
    );
}

#[test]
fn a_harmless_effect_that_came_along_is_allowed_and_not_checked() {
    let cart = format!("INSERT INTO shop_cart_items SELECT NULL, 1, id, '', 1, 0, '' {UNWISHED};");
    let choices =
        choices(&format!("Wish for the {}.", value(&format!("SELECT name {UNWISHED}"))), &[]);
    check(choices.clone(), &[cart.clone() + &wish(0), wish(0)], std::slice::from_ref(&cart));
    let found = offers(&choices, &(cart + &wish(0)));
    assert_eq!(recommended(&found).len(), 1);
    let allowances = found.offers.iter().filter(|offer| offer.checks.is_empty());
    assert_eq!(
        Vec::from_iter(allowances.map(|offer| offer.effects[0].as_str())),
        ["shop/cart-added", "shop/wish-added"]
    );
}

#[test]
fn a_password_is_in_no_check_and_the_author_is_told() {
    let found = offers(
        &choices("Change my password.", &[]),
        "UPDATE shop_customers SET password_hash = 'swordfish' WHERE id = 1",
    );
    assert!(
        found.offers.iter().all(|offer| offer.checks.is_empty())
            && !format!("{found:?}").contains("swordfish")
    );
    assert!(
        found.notes[0].starts_with("No check was found for “Changed the password"),
        "{found:?}"
    );
}

#[test]
fn a_part_of_the_task_that_has_no_check_is_told_of_beside_one_that_has() {
    let password = "UPDATE shop_customers SET password_hash = 'swordfish' WHERE id = 1;";
    let choices = choices("Change my password, and wish for something.", &[]);
    let found = offers(&choices, &(wish(0) + password));
    assert_eq!(recommended(&found).len(), 1, "{found:#?}");
    assert!(found.notes[0].starts_with("No check was found for “Changed the password"));
}
