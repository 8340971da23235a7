//! For a type that no Terraform type is mapped to: just enough of a mapping to keep it in an inventory.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use driftfold_catalog::{Catalog, TerraformRule};

use super::provider::{Field, Form, Holder, Scalar};
use super::{Mapping, TAGS};

impl Mapping {
    /// It goes by the CloudFormation type's name. `None` for a type that has no schema.
    pub(super) fn bare(model_type: &str) -> Option<&'static Self> {
        static MADE: LazyLock<Mutex<HashMap<String, &Mapping>>> = LazyLock::new(Mutex::default);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mapping) = made.get(model_type) {
            return Some(mapping);
        }
        let spec = Some(Catalog::built_in().get(model_type)).filter(|spec| spec.has_schema())?;
        let text = Form { scalar: Some(Scalar::Text), ..Form::default() };
        let forms = [
            ("arn", Form { output: true, ..text }),
            ("name", text),
            (TAGS, Form { holder: Some(Holder::Map), ..text }),
        ];
        let fields = forms.map(|(name, form)| (name.to_owned(), Field { form, ..Field::default() }));
        // There is one for each type of the catalog at most, so these may live for ever.
        let mapping = Box::leak(Box::new(Self::new(model_type, &spec, TerraformRule::default(), Some(fields.into()))));
        made.insert(model_type.to_owned(), mapping);
        Some(mapping)
    }

    pub fn is_bare(&self) -> bool {
        self.type_name == self.spec.type_name
    }
}
