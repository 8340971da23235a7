//! Which stacks the service watches.

use driftfold_aws::DescribedStack;
use driftfold_drift::StackInfo;

use super::settings::SettingSource;
use crate::error::Error;
use crate::select::matches;

/// A stack must pass both include lists, where they are given. An exclusion always wins.
#[derive(Debug, Default)]
pub(crate) struct StackFilter {
    include_names: Vec<String>,
    exclude_names: Vec<String>,
    /// Each is `key` or `key=glob`.
    include_tags: Vec<String>,
    exclude_tags: Vec<String>,
}

impl StackFilter {
    /// An item that can match nothing would leave stacks unwatched in silence.
    pub fn read(source: &SettingSource) -> Result<Self, Error> {
        let names = |name| source.set(name, "a stack's name or a glob with * and ?", is_name_glob).map(Vec::from_iter);
        let tags = |name| source.set(name, "KEY or KEY=GLOB", is_tag_filter).map(Vec::from_iter);
        Ok(Self {
            include_names: names("IncludeStacks")?,
            exclude_names: names("ExcludeStacks")?,
            include_tags: tags("IncludeTags")?,
            exclude_tags: tags("ExcludeTags")?,
        })
    }

    /// For a stack known by its name alone. That of a nested stack starts with its root's, so it may yet be admitted.
    pub fn admits_name(&self, name: &str) -> bool {
        let roots = || name.match_indices('-').map(|(end, _)| &name[..end]).chain([name]);
        passes(&self.include_names, &[], |glob| roots().any(|root| matches(glob, root)))
            && passes(&[], &self.exclude_names, |glob| matches(glob, name))
    }

    /// A nested stack goes by its root's name as well as its own.
    pub fn admits(&self, stack: &DescribedStack) -> bool {
        self.admits_under(&stack.info, stack.root.as_ref().map(|root| root.name.as_str()))
    }

    fn admits_under(&self, stack: &StackInfo, root: Option<&str>) -> bool {
        let has_name = |glob: &String| root.into_iter().chain([stack.id.name.as_str()]).any(|name| matches(glob, name));
        let has_tag = |wanted: &String| {
            let (key, glob) = wanted.split_once('=').unwrap_or((wanted, "*"));
            stack.tags.get(key.trim()).is_some_and(|value| matches(glob.trim(), value))
        };
        passes(&self.include_names, &self.exclude_names, has_name)
            && passes(&self.include_tags, &self.exclude_tags, has_tag)
    }
}

fn is_name_glob(glob: &str) -> bool {
    glob.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '*' | '?'))
}

/// A key is matched as it is written, so a wildcard there is a mistake. So is `;` between two filters.
fn is_tag_filter(filter: &str) -> bool {
    let (key, glob) = filter.split_once('=').unwrap_or((filter, ""));
    let has_second = glob.split_once(';').is_some_and(|(_, rest)| rest.contains('='));
    !(key.trim().is_empty() || key.contains(['*', '?', '"']) || has_second)
}

fn passes(include: &[String], exclude: &[String], fits: impl Fn(&String) -> bool) -> bool {
    (include.is_empty() || include.iter().any(&fits)) && !exclude.iter().any(&fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack(name: &str, tags: &[(&str, &str)]) -> StackInfo {
        let mut stack = StackInfo::default();
        stack.id.name = name.to_owned();
        stack.tags = tags.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        stack
    }

    #[test]
    fn no_filter_admits_everything() {
        assert!(StackFilter::default().admits_under(&stack("any", &[]), None));
    }

    #[test]
    fn a_stack_needs_an_included_name_and_tag_and_no_exclusion() {
        let filter = StackFilter {
            include_names: vec!["shop-*".into(), "billing".into()],
            exclude_names: vec!["*-test".into()],
            include_tags: vec!["env=prod*".into()],
            exclude_tags: vec!["scratch".into()],
        };
        let production = [("env", "production")];
        assert!(filter.admits_under(&stack("shop-api", &production), None));
        assert!(filter.admits_under(&stack("billing", &production), None));
        assert!(!filter.admits_under(&stack("billing-2", &production), None));
        assert!(!filter.admits_under(&stack("shop-test", &production), None));
        assert!(!filter.admits_under(&stack("shop-api", &[("env", "dev")]), None));
        assert!(!filter.admits_under(&stack("shop-api", &[("env", "prod"), ("scratch", "")]), None));
    }

    #[test]
    fn a_nested_stack_follows_its_root() {
        let nested = stack("billing-Queues-1A2B", &[]);
        let included = StackFilter { include_names: vec!["billing".into()], ..StackFilter::default() };
        assert!(included.admits_under(&nested, Some("billing")) && included.admits_name(&nested.id.name));
        assert!(!included.admits_under(&nested, None) && !included.admits_name("shop-Queues-1A2B"));
        let excluded = StackFilter { exclude_names: vec!["billing".into()], ..StackFilter::default() };
        assert!(!excluded.admits_under(&nested, Some("billing")) && excluded.admits_under(&nested, None));
    }
}
