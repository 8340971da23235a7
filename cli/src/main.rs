//! The `driftfold` command.
// The futures of a command, down to a call to AWS, are nested deeper than the default.
#![recursion_limit = "256"]

mod app;
mod args;
mod commands;
mod console;
mod prompt;
mod signals;
mod stacks;

use std::process::ExitCode;

use clap::Parser;

use self::args::Arguments;
use self::console::{Console, Exit};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A crash must never pass for "clean" or for "drift".
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        prompt::terminal::restore();
        report_panic(panic);
        std::process::exit(Exit::Error as i32);
    }));
    // With a verb, `-v` is --verbose.
    let parsed = match std::env::args_os().skip(1).eq(["-v"]) {
        true => Arguments::try_parse_from(["driftfold", "--version"]),
        false => Arguments::read(),
    };
    let arguments = parsed.unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            Console::new(true).json(&[(); 0]);
        }
        error.exit()
    });
    let console = Console::new(arguments.wants_json());
    args::misspelt_variables().iter().for_each(|warning| console.warn(warning));
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    let exit = match runtime().and_then(|it| signals::exit_on_signal(&console, it)).and_then(|()| runtime()) {
        Ok(runtime) => runtime.block_on(commands::run(&arguments, &console)),
        Err(error) => console.error(&format!("cannot start: {error}")),
    };
    ExitCode::from(console.finish(exit) as u8)
}
