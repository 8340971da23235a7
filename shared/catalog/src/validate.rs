//! Checks rules against the schemas, so that a misspelt name is an error and not a rule that never applies.

use driftfold_model::path::{Selector, selectors};
use driftfold_model::value::{any_leaf, is_empty};
use serde_json::Value;
use toml::Spanned;

use crate::condition::Condition;
use crate::expression::check_syntax;
use crate::read_rules::{Call, Children};
use crate::reference::{self, Reference};
use crate::rules::{Clause, Contribution, Inheritance, Pattern, TypeRules};
use crate::schema::Schema;
use crate::terraform::{InventoryRule, TerraformRule};

type Verdict = Result<(), String>;

/// Each problem, with its byte offset in the file.
pub(super) fn problems(type_name: &Spanned<String>, rules: &TypeRules, is_users: bool) -> Vec<(usize, String)> {
    let subject = match Subject::named(type_name.get_ref()) {
        Ok(subject) => subject,
        Err(problem) => return vec![(type_name.span().start, problem)],
    };
    let properties =
        rules.properties.iter().map(|(path, clauses)| (path.span(), subject.property(path.get_ref(), &clauses.0)));
    let contributions = rules.contributes.iter().map(|rule| (rule.span(), subject.contribution(rule.get_ref())));
    let inheritances = rules.inherits.iter().map(|rule| (rule.span(), subject.inheritance(rule.get_ref())));
    let of_the_type = [subject.reading(rules, is_users), subject.writing(rules, is_users), mapping(rules, is_users)];
    let verdicts =
        properties.chain(contributions).chain(inheritances).chain(of_the_type.map(|it| (type_name.span(), it)));
    verdicts.filter_map(|(span, verdict)| Some((span.start, verdict.err()?))).collect()
}

struct Subject<'a> {
    name: &'a str,
    /// Private and custom types have none, and any path passes.
    schema: Option<Schema>,
}

impl<'a> Subject<'a> {
    fn named(name: &'a str) -> Result<Self, String> {
        let schema = Schema::bundled(name);
        let could_be_a_type = match name.starts_with("AWS::") {
            true => schema.is_some() || (name.split("::").count() == 3 && !Self::is_near_a_type(name)),
            false => name.contains("::"),
        };
        if could_be_a_type { Ok(Self { name, schema }) } else { Err(format!("`{name}` is not a resource type")) }
    }

    /// AWS adds types after each release, so an unknown name is refused only when it looks like a slip.
    fn is_near_a_type(name: &str) -> bool {
        crate::schema::type_names().any(|known| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 2)
    }

    fn path(&self, path: &str) -> Verdict {
        let Some(schema) = &self.schema else { return Ok(()) };
        let Some(rest) = path.strip_prefix("**.") else { return self.path_from(schema, 0, path) };
        let mut structures = (0..schema.shapes.len()).filter(|index| !schema.shapes[*index].properties.is_empty());
        match rest.is_empty() || structures.any(|start| self.path_from(schema, start, rest).is_ok()) {
            true => Ok(()),
            false => Err(format!("{} has no property `{rest}` at any depth", self.name)),
        }
    }

    fn path_from(&self, schema: &Schema, start: usize, path: &str) -> Verdict {
        let mut shape = schema.shapes.get(start);
        for selector in selectors(path) {
            // Below a free-form value, the schema has nothing to say.
            let Some(here) = shape.filter(|shape| shape.list || !shape.properties.is_empty()) else { return Ok(()) };
            let next = match selector {
                Selector::Key(name) if here.list && name.parse::<usize>().is_err() => {
                    return Err(format!("`{path}` crosses a list; put `*` before `{name}`"));
                }
                _ if here.list => here.items,
                Selector::Key(name) => match here.properties.get(name).copied().or(here.values) {
                    None => return Err(format!("{} has no property `{path}`", self.name)),
                    found => found,
                },
                Selector::Each | Selector::Identity(_) => None,
            };
            shape = next.and_then(|index| schema.shapes.get(index));
        }
        Ok(())
    }

    /// `base` is the property that the rule is on.
    fn reference(&self, text: &str, base: &str) -> Verdict {
        match Reference::parse(text) {
            Reference::Property(path) => self.path(path),
            Reference::Near { levels, path } => {
                let mut steps: Vec<_> = selectors(base).collect();
                for _ in 0..levels {
                    while matches!(steps.pop(), Some(Selector::Each | Selector::Identity(_))) {}
                }
                let names = steps.iter().map(|step| if let Selector::Key(name) = step { name } else { "*" });
                self.path(&names.chain([path]).collect::<Vec<_>>().join("."))
            }
            Reference::Own | Reference::Fact(_) => Ok(()),
        }
    }

    fn condition(&self, condition: Option<&Condition>, base: &str) -> Verdict {
        condition.into_iter().flat_map(|condition| condition.0.keys()).try_for_each(|name| self.reference(name, base))
    }

    fn placeholders(&self, value: &Value, base: &str) -> Verdict {
        let mut verdict = Ok(());
        any_leaf(value, &mut |leaf| {
            verdict =
                reference::named_in(leaf.as_str().unwrap_or_default()).try_for_each(|name| self.reference(name, base));
            verdict.is_err()
        });
        verdict
    }

    fn property(&self, path: &str, clauses: &[Clause]) -> Verdict {
        if !matches!(selectors(path.trim_start_matches("**.")).next(), Some(Selector::Key(_))) {
            return Err(format!("`{path}` must name a property"));
        }
        if !clauses.iter().any(|clause| clause.unlisted) {
            self.path(path)
                .map_err(|problem| format!("{problem} (if AWS returns it all the same, add `unlisted = true`)"))?;
        }
        clauses.iter().try_for_each(|clause| self.clause(path, clause))
    }

    fn clause(&self, path: &str, clause: &Clause) -> Verdict {
        let written = |clause: &Clause| serde_json::to_value(clause).unwrap_or_default();
        let bare = Clause { when: None, source: None, unlisted: false, ..clause.clone() };
        if written(&bare) == written(&Clause::default()) {
            return Err(format!("the rule for `{path}` says nothing"));
        }
        let is_unconditional = clause.read_only.is_some() || clause.secret.is_some() || !clause.key.0.is_empty();
        if clause.when.is_some() && (is_unconditional || clause.value.is_some() || clause.live_name.is_some()) {
            return Err("read_only, secret, key, value and live_name cannot have a `when`".to_owned());
        }
        if clause.secret == Some(true) && clause.transform.is_some() {
            return Err("a secret is masked before it is compared, so it cannot have a `transform`".to_owned());
        }
        if clause.aws_adds.iter().any(is_empty) {
            return Err("an empty `aws_adds` element would hide every element".to_owned());
        }
        self.condition(clause.when.as_ref(), path)?;
        clause.follows.iter().try_for_each(|source| self.path(source))?;
        let values =
            clause.default.iter().chain(&clause.one_of).chain(&clause.aws_adds).chain(clause.between.iter().flatten());
        values.into_iter().try_for_each(|value| self.placeholders(value, path))?;
        clause.expr.iter().chain(&clause.transform).try_for_each(|source| check_syntax(source))?;
        clause.pattern.iter().try_for_each(|pattern| {
            self.placeholders(&Value::from(pattern.text.as_str()), path)?;
            regex_syntax(&reference::fill_text(&pattern.text, |_| Some("x".into())).unwrap_or_default())
        })
    }

    /// The calls themselves are checked where the API models are.
    fn reading(&self, rules: &TypeRules, is_users: bool) -> Verdict {
        let backups = || rules.children.iter().flat_map(|rule| &rule.backup);
        let readers = || rules.reader.iter().chain(&rules.supplement).chain(backups());
        if is_users && (readers().next().is_some() || !rules.children.is_empty() || rules.stack) {
            return Err("reader, supplement, children and stack can only be built in".to_owned());
        }
        if is_users && !rules.omissions.is_empty() {
            return Err("omissions can only be built in".to_owned());
        }
        for omission in &rules.omissions {
            self.path(&omission.property)?;
            omission
                .calls
                .iter()
                .flat_map(Call::expressions)
                .chain(&omission.check)
                .try_for_each(|it| check_syntax(it))?;
        }
        if rules.supplement.as_ref().is_some_and(|supplement| supplement.provides.is_empty()) {
            return Err("a supplement must say what it `provides`".to_owned());
        }
        let is_ruled = |name: &&String| rules.properties.contains_key(name.as_str());
        let provided = readers().flat_map(|reader| &reader.provides);
        provided.filter(|name| !is_ruled(name)).try_for_each(|name| self.path(name))?;
        let claims: Vec<(&str, &str)> = rules.children.iter().flat_map(Children::claims).collect();
        claims.iter().try_for_each(|(claimant, keys)| Subject::named(claimant).and_then(|_| check_syntax(keys)))?;
        let calls = readers().flat_map(|reader| &reader.calls).chain(rules.children.iter().flat_map(|it| &it.calls));
        let results = readers()
            .map(|reader| &reader.model)
            .chain(rules.children.iter().flat_map(|it| it.cdkrd_ids.iter().chain([&it.found])));
        results.chain(&rules.identifier).chain(calls.flat_map(Call::expressions)).try_for_each(|it| check_syntax(it))
    }

    /// Anyone who can write to the store could otherwise choose what an operator's revert sends.
    fn writing(&self, rules: &TypeRules, is_users: bool) -> Verdict {
        let mut clauses = rules.properties.values().flat_map(|clauses| &clauses.0);
        let shapes_a_write =
            clauses.any(|it| it.unset.is_some() || it.resend.is_some() || it.with_update.is_some() || it.rejected);
        if is_users && (shapes_a_write || !rules.writers.is_empty() || rules.deleter.is_some()) {
            return Err("writers, deleter, unset, resend, with_update and rejected can only be built in".to_owned());
        }
        let is_ruled = |path: &&String| rules.properties.contains_key(path.as_str());
        let written = rules.writers.iter().flat_map(|writer| &writer.properties);
        written.filter(|path| !is_ruled(path)).try_for_each(|path| self.path(path))?;
        let calls = rules.writers.iter().flat_map(|it| &it.calls).chain(rules.deleter.iter().flat_map(|it| &it.calls));
        let objections = rules.writers.iter().flat_map(|writer| &writer.refuse);
        calls.flat_map(Call::expressions).chain(objections).try_for_each(|source| check_syntax(source))
    }

    fn contribution(&self, rule: &Contribution) -> Verdict {
        let other = Subject::named(&rule.to)?;
        self.reference(&rule.link, "")?;
        self.condition(rule.when.as_ref(), "")?;
        other.path(&rule.property)?;
        rule.target.iter().try_for_each(|target| other.path(target))?;
        rule.link_pattern.iter().try_for_each(|pattern| match pattern.text.contains("<target>") {
            true => regex_syntax(&pattern.text),
            false => Err("`link_pattern` needs a group named `target`".to_owned()),
        })?;
        let effects = [rule.element.is_some(), rule.value.is_some(), rule.between.is_some(), rule.among.is_some()];
        if effects.into_iter().filter(|given| *given).count() > 1 {
            return Err("give only one of element, value, between and among".to_owned());
        }
        let ranges = rule.between.iter().flatten().chain(rule.among.iter().flat_map(|among| among.values()));
        rule.element.iter().chain(&rule.value).chain(ranges).try_for_each(|value| self.placeholders(value, ""))
    }

    fn inheritance(&self, rule: &Inheritance) -> Verdict {
        let other = Subject::named(&rule.from)?;
        self.path(&rule.link)?;
        rule.names().try_for_each(|(ours, theirs)| self.path(ours).and_then(|()| other.path(theirs)))
    }
}

/// The attributes themselves are checked where the provider's schema is.
fn mapping(rules: &TypeRules, is_users: bool) -> Verdict {
    if is_users && (rules.inventory.is_some() || !rules.terraform.is_empty()) {
        return Err("inventory and terraform can only be built in".to_owned());
    }
    let wholes = rules.terraform.values().filter(|rule| rule.part.is_none()).count();
    if !rules.terraform.is_empty() && (wholes != 1 || rules.inventory.is_none() && rules.reader.is_none()) {
        return Err("a mapping needs an inventory or a reader, and one Terraform type that is no `part`".to_owned());
    }
    if rules.inventory.as_ref().is_some_and(|it| it.within.is_some() && !it.is_by_cloud_control()) {
        return Err("`within` is for a listing by Cloud Control, which has no `calls`".to_owned());
    }
    if rules.inventory.as_ref().is_some_and(|inventory| inventory.complete && inventory.details.is_some()) {
        return Err("a `complete` listing is followed by no read, so it cannot have `details`".to_owned());
    }
    let of_listing = rules.inventory.iter().flat_map(InventoryRule::expressions);
    of_listing.chain(rules.terraform.values().flat_map(TerraformRule::expressions)).try_for_each(|it| check_syntax(it))
}

fn regex_syntax(text: &str) -> Verdict {
    Pattern::compile(text).map(drop).map_err(|error| {
        let reason = error.to_string();
        format!("`{text}` is not a regular expression: {}", reason.lines().last().unwrap_or_default())
    })
}
