//! Masks the credentials that a URL can carry, wherever it stands.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{first_mask, mask};
use crate::catalog::common;
use crate::unknown::Unknown;

/// What a service returns in place of a URL's password.
const HIDDEN: &str = "****";

fn regex(source: &str) -> Regex {
    Regex::new(source).expect("a test uses each pattern")
}

static URL: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<user>[a-z][a-z0-9+:]*://(?:[^/?#:@\s]*:)?)(?:(?<password>[^/?#@]+)@)?(?<host>[^/?#@\s]+)(?<rest>.*)$")
});
static PART: LazyLock<Regex> = LazyLock::new(|| regex(r"(?<before>[?&](?<name>[\w-]+)=|/)(?<value>[^/?&#]+)"));

/// A password, a query value with a secret's name, and a path segment that looks like a webhook's token.
pub(super) fn masked(text: &str) -> Option<String> {
    let (_, address) = text.split_once("://")?;
    if !address.contains(['@', '?', '&']) && address.split('/').next().is_some_and(is_of_aws) {
        return None;
    }
    let url = URL.captures(text)?;
    let (user, host) = (&url["user"], &url["host"]);
    let password = url.name("password").map(|password| match password.as_str() {
        // With no colon it is a user's name, as in ssh://git@host.
        name if name == HIDDEN || user.ends_with("://") && !is_token(name) => format!("{name}@"),
        other if !is_plain(other) => format!("{other}@"),
        password => format!("{}@", mask(password)),
    });
    let has_tokens = user.starts_with("http") && !is_of_aws(host);
    let rest = PART.replace_all(&url["rest"], |part: &Captures| {
        let is_secret = match part.name("name").map(|name| name.as_str()) {
            Some(name) => {
                common().names_a_secret(name)
                    || ["key", "code", "sig", "signature"].iter().any(|it| name.eq_ignore_ascii_case(it))
            }
            None => has_tokens && is_token(&part["value"]),
        };
        let value = if is_secret && is_plain(&part["value"]) {
            Cow::Owned(mask(&part["value"]))
        } else {
            Cow::Borrowed(&part["value"])
        };
        format!("{}{value}", &part["before"])
    });
    Some(format!("{user}{}{host}{rest}", password.unwrap_or_default())).filter(|masked| masked != text)
}

/// AWS's own paths are full of ids and digests, and none is a credential.
fn is_of_aws(host: &str) -> bool {
    host.contains(".amazonaws.") || host.ends_with(".aws")
}

/// An unknown or a mask in it has to stay, to be compared with the other side.
fn is_plain(part: &str) -> bool {
    Unknown::in_text(part).is_none() && first_mask(part).is_none()
}

fn is_token(segment: &str) -> bool {
    let has = |test: fn(&u8) -> bool| segment.as_bytes().iter().any(test);
    let longest_run = segment.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or_default();
    longest_run >= 20 && (has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
}

/// Whether `live` is the declared URL with its password starred out.
pub(crate) fn hides_password_of(declared: &str, live: &str) -> bool {
    let Some((before, after)) = live.split_once(&format!(":{HIDDEN}@")) else { return false };
    let password =
        declared.strip_prefix(before).and_then(|rest| rest.strip_prefix(':')?.strip_suffix(after)?.strip_suffix('@'));
    password.is_some_and(|password| !password.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_credential_is_masked_and_the_rest_stays() {
        for (before, secret, after) in [
            ("https://ops:", "hunter2", "@example.com:8443/alerts"),
            ("jdbc:postgresql://db.example.com/shop?user=app&password=", "hunter2", "&ssl=true"),
            ("https://example.com/hook?apiKey=", "abc", ""),
            ("https://hooks.example.com/services/T01/B02/", "a1B2c3D4e5F6g7H8i9J0k1L2", "/enqueue"),
        ] {
            let once = masked(&format!("{before}{secret}{after}")).unwrap();
            assert_eq!(once, format!("{before}{}{after}", mask(secret)));
            assert_eq!(masked(&once), None);
        }
    }

    #[test]
    fn a_url_with_no_credential_is_left_alone() {
        for url in [
            "https://example.com:8443/a/long-but-readable-path-segment?page=2",
            "https://s3.eu-west-1.amazonaws.com/assets/0123456789abcdef0123456789abcdef.json",
            "s3://bucket/0123456789abcdef0123456789abcdef",
            "ssh://git@example.com/repo",
            "https://ops:****@example.com/",
        ] {
            assert_eq!(masked(url), None);
        }
    }

    #[test]
    fn a_starred_password_hides_that_alone() {
        let declared = format!("https://ops:{}@example.com/a", mask("hunter2"));
        assert!(hides_password_of(&declared, "https://ops:****@example.com/a"));
        assert!(!hides_password_of(&declared, "https://ops:****@example.org/a"));
    }
}
