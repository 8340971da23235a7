//! A stack, as a scan.

use driftfold_drift::Stack;
use driftfold_inventory::ecs::StackFacts;
use driftfold_model::Tool;

/// Which tool's code the stack comes from.
pub fn tool_of_stack(stack: &Stack) -> Tool {
    let resources = stack.resources.iter().map(|it| (it.logical_id.clone(), it.spec.type_name.clone()));
    let facts = StackFacts { name: stack.info.id.name.clone(), resources: resources.collect() };
    let has_construct_paths = stack.resources.iter().any(|resource| resource.construct_path.is_some());
    driftfold_inventory::ecs::tool_of_stack(&facts, &stack.info.tags, has_construct_paths)
}
