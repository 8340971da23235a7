use std::collections::BTreeSet;

use driftfold_aws::EcsQuery;
use driftfold_inventory::ecs::{Claims, Cluster, UNDETERMINED};
use driftfold_store::Store;
use driftfold_workflow::ownership::survey;

use super::Outcome;
use crate::args::Iac;
use crate::console::{Console, Exit};
use crate::stacks::Aws;

pub(super) async fn run(options: &Iac, aws: &Aws<'_>, store: &Store, console: &Console) -> Outcome<Exit> {
    aws.enter_account().await?;
    let session = aws.session().await;
    let region = session.home()?;
    let account = &session.identity(&region.name).await?.account;
    // A namesake here must not pass for the one that an ARN means.
    let here = format!(":ecs:{}:{account}:", region.name);
    let mut named = options.cluster.iter().chain(&options.service);
    if let Some(arn) = named.find(|name| name.starts_with("arn:") && !name.contains(&here)) {
        let place = format!("account {account} in {}", region.name);
        return Err(
            format!("{arn} is not an ECS resource of {place}; pass its --region, and its --profile or --role").into()
        );
    }
    let service = options.service.as_deref();
    let cluster =
        options.cluster.as_deref().or_else(|| service?.rsplit('/').nth(1).filter(|it| !it.starts_with("arn:")));
    let clusters = survey(&region, store, EcsQuery { account, cluster, service }).await?.0.clusters;
    match console.is_json {
        true => console.json(&clusters),
        false => console.print(&driftfold_report::yaml(&clusters)?),
    }
    if clusters.is_empty() {
        console.note(&format!("{} has no ECS cluster; --region looks elsewhere", region.name));
    }
    remark_on(&clusters, console);
    let problems: BTreeSet<&str> = clusters.iter().flat_map(Cluster::problems).collect();
    problems.iter().for_each(|problem| console.warn(problem));
    Ok(if options.strict && !problems.is_empty() { Exit::Findings } else { Exit::Success })
}

fn remark_on(clusters: &[Cluster], console: &Console) {
    let all = || clusters.iter().flat_map(|it| it.services.iter().map(|service| &service.claims).chain([&it.claims]));
    for Claims { arn, stack, terraform, .. } in all().filter(|claims| claims.conflict) {
        let (stack, addresses) = (stack.as_deref().unwrap_or_default(), terraform.iter().map(|it| it.address.as_str()));
        let addresses = addresses.collect::<Vec<_>>().join(", ");
        console.warn(&format!("{arn} is both {stack} and {addresses}, so each may undo the other; remove it from one"));
    }
    if let count @ 1.. = all().filter(|claims| claims.managed_by.is_none() && !claims.uncertain).count() {
        console.note(&format!("{count} undetermined: {UNDETERMINED}; `driftfold terraform upload` may settle that"));
    }
}
