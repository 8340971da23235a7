//! The files that `adopt` writes, and the commands that use them.

use std::path::Path;

use driftfold_alerts::alert::commands::shell_line;
use driftfold_cloudformation::import::Import;
use driftfold_model::StackId;
use serde_json::{Value, json};

use crate::cdk;

const TEMPLATE: &str = "template.yaml";
const IMPORTS: &str = "import.json";
const CONSTRUCTS: &str = "constructs.ts";
const MAPPING: &str = "cdk-mapping.json";
const CHANGE_SET: &str = "driftfold-adopt";
/// CloudFormation takes a longer one only from S3.
const MAX_TEMPLATE_BYTES: usize = 51_200;

pub struct Adopted<'a> {
    pub stack: &'a StackId,
    /// Those that the stack has already.
    pub parameters: Vec<&'a str>,
    pub imports: &'a [Import],
    pub template: String,
    pub is_cdk: bool,
    pub folder: &'a Path,
}

impl Adopted<'_> {
    /// Each name with its content.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        let imports: Value = self.imports.iter().map(Import::to_import).collect();
        let mut files = vec![(TEMPLATE, self.template.clone()), (IMPORTS, format!("{imports:#}\n"))];
        if self.is_cdk {
            let mapping: Value = self.imports.iter().map(|it| (it.logical_id.clone(), json!(it.identifier))).collect();
            let constructs = cdk::block(self.imports.iter().map(construct).collect());
            files.extend([(CONSTRUCTS, constructs), (MAPPING, format!("{mapping:#}\n"))]);
        }
        files
    }

    /// What to do before the commands.
    pub fn preparations(&self) -> Vec<String> {
        let mut steps = Vec::new();
        let code = self.path(if self.is_cdk { CONSTRUCTS } else { TEMPLATE });
        for Import { logical_id, missing, parameters, .. } in self.imports {
            steps.extend(
                missing.iter().map(|name| format!("Fill in {logical_id}.{name} in {code}, as AWS does not return it.")),
            );
            steps.extend(parameters.iter().map(|it| format!("Set ${}. {}.", it.name, it.description)));
        }
        if self.is_cdk {
            steps.push(format!("Paste {code} at the end of the stack's constructor."));
        } else if self.is_large() {
            steps.push("Set $BUCKET to a bucket for the template, which is too long to pass.".to_owned());
        }
        steps
    }

    pub fn commands(&self) -> Vec<String> {
        let StackId { name, region, .. } = self.stack;
        let new = || self.imports.iter().flat_map(|import| &import.parameters).map(|parameter| &parameter.name);
        if self.is_cdk {
            let import = shell_line(["cdk", "import", name, "--resource-mapping", &self.path(MAPPING)].into_iter());
            return vec![
                import + &new().map(|name| format!(" --parameters {name}=\"${{{name}:?}}\"")).collect::<String>(),
            ];
        }
        let of_change_set = |verb: &[&str]| {
            let options = ["--region", region, "--stack-name", name, "--change-set-name", CHANGE_SET];
            shell_line(["aws", "cloudformation"].iter().chain(verb).chain(&options).copied())
        };
        let (template, key) = (self.path(TEMPLATE), format!("driftfold-adopt/{name}.yaml"));
        let mut create = vec![of_change_set(&["create-change-set"]), "--change-set-type IMPORT".to_owned()];
        create.push(match self.is_large() {
            true => {
                let suffix = self.stack.pseudo_parameter("AWS::URLSuffix").unwrap_or_default();
                format!("--template-url \"https://${{BUCKET:?}}.s3.{region}.{suffix}/{key}\"")
            }
            false => shell_line(["--template-body", &format!("file://{template}")].into_iter()),
        });
        create.push(shell_line(["--resources-to-import", &format!("file://{}", self.path(IMPORTS))].into_iter()));
        create.push("--capabilities CAPABILITY_NAMED_IAM CAPABILITY_AUTO_EXPAND".to_owned());
        let kept = self.parameters.iter().map(|name| format!("ParameterKey={name},UsePreviousValue=true"));
        let given = new().map(|name| format!("ParameterKey={name},ParameterValue=\"'${{{name}:?}}'\""));
        let parameters: Vec<String> = kept.chain(given).collect();
        create.extend((!parameters.is_empty()).then(|| format!("--parameters {}", parameters.join(" "))));

        let upload = format!("{} \"s3://${{BUCKET:?}}/{key}\"", shell_line(["aws", "s3", "cp", &template].into_iter()));
        let rest = [
            create.join(" "),
            of_change_set(&["wait", "change-set-create-complete"]),
            of_change_set(&["execute-change-set"]),
        ];
        self.is_large().then_some(upload).into_iter().chain(rest).collect()
    }

    fn is_large(&self) -> bool {
        self.template.len() > MAX_TEMPLATE_BYTES
    }

    fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }
}

fn construct(import: &Import) -> String {
    let parameters = import.parameters.iter().map(|it| cdk::secret_parameter(&it.name, &it.description));
    let resource = cdk::retained(&import.logical_id, &import.resource_type, &import.properties.clone().into());
    parameters.chain([resource]).collect()
}
