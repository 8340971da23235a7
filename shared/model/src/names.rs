//! The names that refer to the same thing as an ARN.

use crate::arn::Arn;
use crate::stack_id::StackId;

impl Arn<'_> {
    /// A bare name can only mean something in the stack's own account and region.
    pub fn is_local_to(&self, stack: &StackId) -> bool {
        (self.region.is_empty() || self.region == stack.region)
            && (matches!(self.account, "" | "aws") || self.account == stack.account)
    }

    fn is_named(&self, name: &str, stack: &StackId) -> bool {
        let ends =
            |text: &str| text.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ':']));
        // A target group's ARN ends in NAME/ID.
        let is_id = |id: &str| (16..=18).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let ends_with_name =
            ends(self.resource) || self.resource.rsplit_once('/').is_some_and(|(rest, id)| is_id(id) && ends(rest));
        // A lone number is a version or a revision, not a name.
        ends_with_name && self.is_local_to(stack) && !name.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Equal, or a name and its ARN in either order.
pub fn names_same_thing(left: &str, right: &str, stack: &StackId) -> bool {
    let (left, right) = (without_log_streams(left), without_log_streams(right));
    match (Arn::parse(left), Arn::parse(right)) {
        (Some(arn), None) => arn.is_named(right, stack),
        (None, Some(arn)) => arn.is_named(left, stack),
        _ => left == right,
    }
}

/// A log group's ARN is written with and without `:*`.
fn without_log_streams(text: &str) -> &str {
    match Arn::parse(text) {
        Some(arn) if arn.service == "logs" => text.strip_suffix(":*").unwrap_or(text),
        _ => text,
    }
}
