//! The `orbitry` command.

fn main() -> std::process::ExitCode {
    orbitry::run(orbitry::plugins::Registry::builtin())
}
