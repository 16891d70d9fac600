//! WebArena's five helper functions.

use serde_json::{Value, json};
use tiltyard_browser::Session;
use tiltyard_host::Gateway;
use tiltyard_model::Helper;

use super::pages::evaluate;
use crate::side::Side;

/// The public test account that is built into WebArena's shop image.
const SHOP_ADMIN: (&str, &str) = ("admin", "admin1234");

pub(super) async fn call(
    side: &Side,
    helper: &Helper,
    current_url: &str,
    page: Option<&Session>,
) -> Result<String, String> {
    match helper {
        Helper::RedditPostUrl { url } => Ok(post_url(&url.replace("__last_url__", current_url))),
        Helper::ShoppingLatestOrderUrl => ShopApi::open(side).await?.latest_order_url().await,
        Helper::ShoppingLatestReviewAuthor { sku } => {
            let reviews = ShopApi::open(side).await?.reviews(sku).await?;
            reviews.last().map_or(Ok(String::new()), |last| text_at(last, "/nickname"))
        }
        Helper::ShoppingLatestReviewRating { sku } => {
            let reviews = ShopApi::open(side).await?.reviews(sku).await?;
            let (Some(first), Some(last)) = (reviews.first(), reviews.last()) else {
                return Ok(String::new());
            };
            match &*text_at(first, "/ratings/0/rating_name")? {
                "Rating" => text_at(last, "/ratings/0/percent"),
                other => Err(format!("the shop's reviews are rated by `{other}`, not `Rating`")),
            }
        }
        Helper::GitlabMemberRole { account } => {
            let page = page.ok_or("a member's role cannot be a page's address")?;
            let role = evaluate(page, &member_role_expression(account)).await?;
            Ok(role.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned())
        }
    }
}

/// A post's own address, from the address of any page under it.
fn post_url(url: &str) -> String {
    let address = url.split(['?', '#']).next().unwrap_or(url);
    match address.split('/').collect::<Vec<_>>()[..] {
        [scheme, "", authority, "f", forum, post, ..] => {
            format!("{scheme}//{authority}/f/{forum}/{post}/")
        }
        _ => url.to_owned(),
    }
}

fn member_role_expression(account: &str) -> String {
    let handle = json!(format!("@{account}"));
    let accounts =
        r#"document.querySelectorAll("td[data-label='Account'] span.gl-avatar-labeled-sublabel")"#;
    let row = format!("[...{accounts}].findIndex((account) => account.outerText === {handle})");
    format!("document.querySelectorAll('td.col-max-role span')[{row}].outerText")
}

fn text_at(value: &Value, pointer: &str) -> Result<String, String> {
    match value.pointer(pointer) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(other) => Ok(other.to_string()),
        None => Err(format!("the shop's API gave a reply without `{pointer}`")),
    }
}

/// Magento's REST API, reached through the harness's gateway.
struct ShopApi {
    client: reqwest::Client,
    base: String,
    token: String,
    _gateway: Gateway,
}

impl ShopApi {
    async fn open(side: &Side) -> Result<Self, String> {
        let base =
            side.lease.address("shopping").ok_or("the task does not use the site `shopping`")?;
        let (client, gateway) = side.client().await?;
        let account = json!({ "username": SHOP_ADMIN.0, "password": SHOP_ADMIN.1 });
        let request =
            client.post(format!("{base}/rest/default/V1/integration/admin/token")).json(&account);
        let token = text_at(&send(request).await?, "")?;
        Ok(Self { client, base, token, _gateway: gateway })
    }

    async fn latest_order_url(&self) -> Result<String, String> {
        let newest_first = [
            ("searchCriteria[sortOrders][0][field]", "created_at"),
            ("searchCriteria[sortOrders][0][direction]", "DESC"),
            ("searchCriteria[pageSize]", "1"),
        ];
        let orders = send(self.get("orders").query(&newest_first)).await?;
        let number = text_at(&orders, "/items/0/increment_id")?;
        let number: u64 =
            number.parse().map_err(|_| format!("`{number}` is not an order number"))?;
        Ok(format!("{}/sales/order/view/order_id/{number}/", self.base))
    }

    async fn reviews(&self, sku: &str) -> Result<Vec<Value>, String> {
        match send(self.get(&format!("products/{sku}/reviews"))).await? {
            Value::Array(reviews) => Ok(reviews),
            _ => Err("the shop's API did not give a list of reviews".into()),
        }
    }

    fn get(&self, path: &str) -> reqwest::RequestBuilder {
        let request = self.client.get(format!("{}/rest/V1/{path}", self.base));
        request.bearer_auth(&self.token).header(reqwest::header::CONTENT_TYPE, "application/json")
    }
}

async fn send(request: reqwest::RequestBuilder) -> Result<Value, String> {
    let response = request.send().await.and_then(reqwest::Response::error_for_status);
    response.map_err(failed)?.json().await.map_err(failed)
}

fn failed(error: reqwest::Error) -> String {
    format!(
        "the shop's API failed: {error}. Check that the shop is running, with the admin account \
         of WebArena's image"
    )
}

#[cfg(test)]
mod tests {
    use super::post_url;

    #[test]
    fn a_post_url_is_cut_from_any_page_under_the_post() {
        for (page, post) in [
            ("http://r:9/f/books/12/a-title/comment/3?x=/y", "http://r:9/f/books/12/"),
            ("http://r:9/f/books/12#top", "http://r:9/f/books/12/"),
            ("http://r:9/f/books", "http://r:9/f/books"),
            ("http://r:9/user/me/posts/1", "http://r:9/user/me/posts/1"),
        ] {
            assert_eq!(post_url(page), post);
        }
    }
}
