//! The `cubebot` program.

fn main() -> std::process::ExitCode {
    cubebot::cli::main()
}
