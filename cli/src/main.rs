//! The `ordeval` command.

fn main() -> std::process::ExitCode {
    ordeval_cli::main()
}
