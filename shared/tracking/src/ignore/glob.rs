//! The glob of an ignore rule's `path`, which knows the segments of a construct path and a property path.

use std::sync::OnceLock;

use regex::Regex;

#[derive(Clone, Debug)]
pub(super) struct PathGlob {
    text: String,
    /// The text around its wildcards, unescaped. With no wildcard, that is all of it.
    parts: Vec<String>,
    /// For properties, and for added resources. Each is compiled when a finding first needs it.
    compiled: [OnceLock<Option<Regex>>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// It has segments, and what covers an ancestor covers it.
    Path,
    /// That of an added resource, which has none.
    Identifier,
}

impl PathGlob {
    /// `None` for a glob that would match every finding.
    pub fn new(text: &str) -> Option<Self> {
        let names_something = text.chars().any(|c| !"*?./[]".contains(c) && !c.is_whitespace());
        names_something.then(|| Self { text: text.to_owned(), parts: parts_of(text), compiled: Default::default() })
    }

    /// Every name that it covers contains each of these.
    pub fn literals(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().filter(|part| !part.is_empty())
    }

    pub fn covers(&self, target: &str, naming: Naming) -> bool {
        let is_added = naming == Naming::Identifier;
        if let [whole] = self.parts.as_slice() {
            let ends_a_name = |rest: &str| rest.is_empty() || !is_added && rest.starts_with(['.', '/', '[']);
            return target.strip_prefix(whole).is_some_and(ends_a_name);
        }
        self.parts.first().is_some_and(|start| target.starts_with(start))
            && self.compiled[usize::from(is_added)]
                .get_or_init(|| self.compile(is_added))
                .as_ref()
                .is_some_and(|regex| regex.is_match(target))
    }

    fn compile(&self, is_added: bool) -> Option<Regex> {
        let mut pattern = String::from("(?s)^");
        let mut in_brackets = false;
        let mut glob = self.text.chars();
        while let Some(c) = glob.next() {
            let any = match (is_added, in_brackets) {
                (true, _) => ".",
                (false, true) => r"[^\]]",
                (false, false) => r"[^./\[]",
            };
            match c {
                '*' => pattern.extend([any, "*"]),
                '?' => pattern.push_str(any),
                _ => {
                    let literal = if c == '\\' { glob.next().unwrap_or(c) } else { c };
                    in_brackets = (in_brackets || literal == '[') && literal != ']';
                    pattern.push_str(&regex::escape(literal.encode_utf8(&mut [0; 4])));
                }
            }
        }
        Regex::new(&(pattern + if is_added { "$" } else { r"($|[./\[])" })).ok()
    }
}

fn parts_of(text: &str) -> Vec<String> {
    let (mut parts, mut part, mut glob) = (Vec::new(), String::new(), text.chars());
    while let Some(c) = glob.next() {
        match c {
            '*' | '?' => parts.push(std::mem::take(&mut part)),
            '\\' => part.push(glob.next().unwrap_or(c)),
            _ => part.push(c),
        }
    }
    parts.push(part);
    parts
}

/// A glob that matches exactly this text.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('*', r"\*").replace('?', r"\?")
}
