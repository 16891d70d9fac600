//! How an attempt gets logged in. Forms are described here and filled in by the engine.

use tiltyard_model::Cookie;

#[derive(Debug, Clone, PartialEq)]
pub enum Access {
    /// A session that is already open.
    Cookies(Vec<Cookie>),
    Form(LoginForm),
    /// The site has no login.
    None,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LoginForm {
    pub page_url: String,
    /// Each field, with what to type into it.
    pub fields: Vec<(Control, String)>,
    pub button: Control,
    /// The login worked if this page opens without a redirect, or shows `confirm_text` where
    /// that is given.
    pub confirm_url: String,
    pub confirm_text: Option<String>,
}

/// How to find a field or a button on a login page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Control {
    /// A field's whole label, or a button's text.
    Label(String),
    Placeholder(String),
    Css(String),
}

impl LoginForm {
    /// The form of one of WebArena's sites, with the public test account built into its image.
    pub(crate) fn of_webarena(site: &str, base: &str) -> Option<Self> {
        let label = |text: &str| Control::Label(text.to_owned());
        let placeholder = |text: &str| Control::Placeholder(text.to_owned());
        let test_id = |id: &str| Control::Css(format!("[data-testid=\"{id}\"]"));
        let (page, fields, button, confirm, text) = match site {
            "shopping" => (
                "/customer/account/login/",
                [(label("Email"), "emma.lopez@gmail.com"), (label("Password"), "Password.123")],
                label("Sign In"),
                "/wishlist/",
                None,
            ),
            "shopping_admin" => (
                "",
                [(placeholder("user name"), "admin"), (placeholder("password"), "admin1234")],
                label("Sign in"),
                "/dashboard",
                Some("Dashboard"),
            ),
            "reddit" => (
                "/login",
                [(label("Username"), "MarvelsGrantMan136"), (label("Password"), "test1234")],
                label("Log in"),
                "/user/MarvelsGrantMan136/account",
                Some("Delete"),
            ),
            "gitlab" => (
                "/users/sign_in",
                [
                    (test_id("username-field"), "byteblaze"),
                    (test_id("password-field"), "hello1234"),
                ],
                test_id("sign-in-button"),
                "/-/profile",
                None,
            ),
            _ => return None,
        };
        Some(Self {
            page_url: format!("{base}{page}"),
            fields: fields.map(|(field, value)| (field, value.to_owned())).into(),
            button,
            confirm_url: format!("{base}{confirm}"),
            confirm_text: text.map(str::to_owned),
        })
    }

    /// The account that the form logs in to.
    pub(crate) fn account(&self) -> Option<&str> {
        self.fields.first().map(|(_, value)| value.as_str())
    }
}
