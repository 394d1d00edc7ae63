//! The `pathsweep` program.

fn main() -> std::process::ExitCode {
    pathsweep_cli::run(std::env::args_os()).into()
}
