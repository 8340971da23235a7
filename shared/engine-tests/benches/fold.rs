//! Resolves, masks, folds and diffs the snapshot, or the folder of them, at `$DRIFTFOLD_SNAPSHOTS`, on one core.

use std::hint::black_box;
use std::time::{Duration, Instant};

use driftfold_catalog::Catalog;
use driftfold_cloudformation::Snapshot;
use driftfold_drift::check;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PASSES: usize = 15;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let place = std::env::var("DRIFTFOLD_SNAPSHOTS").map_err(|_| "set DRIFTFOLD_SNAPSHOTS to a folder of snapshots")?;
    let (mut snapshots, catalog) = (Vec::new(), Catalog::default());
    let files = std::fs::read_dir(&place).map(|entries| entries.flatten().map(|entry| entry.path()).collect());
    for file in files.unwrap_or_else(|_| vec![place.into()]) {
        snapshots.push(Snapshot::parse(&std::fs::read(file)?)?);
    }
    let resources = snapshots.iter().flat_map(|it| it.resources.values()).filter(|read| read.live.is_some()).count();
    let mut passes = Vec::new();
    for _ in 0..PASSES {
        let (copies, started) = (snapshots.clone(), Instant::now());
        let stacks = copies.into_iter().map(|snapshot| snapshot.into_stack(&catalog)).collect::<Result<Vec<_>, _>>()?;
        let prepared = started.elapsed();
        stacks.iter().for_each(|stack| drop(black_box(check(stack, None))));
        passes.push((started.elapsed(), started.elapsed() - prepared));
    }
    let (first, rate) = (passes[0].0, |time: Duration| resources as f64 / time.as_secs_f64());
    passes.sort();
    let (all, diff) = passes[PASSES / 2];
    println!(
        "{resources} resources: fold and diff {:.0} a second; with resolving and masking {:.0}; \
         with the first loading of each type's rules too {:.0}",
        rate(diff),
        rate(all),
        rate(first)
    );
    Ok(())
}
