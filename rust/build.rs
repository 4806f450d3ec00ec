//! Finds the library: in `POOL_LIB_DIR`, else by pkg-config, else where the linker looks anyway.
use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{exit, Command, Stdio};

fn from_pkg_config() -> Option<String> {
    let arguments = ["--variable=libdir", "pool-native"];
    let output = Command::new("pkg-config").args(arguments).output().ok()?;
    let directory = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| directory.trim().to_owned())
}

/// Whether an empty program links to the library, with the compiler and the flags of this build.
fn links(directory: Option<&str>) -> Option<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    let program = PathBuf::from(env::var_os("OUT_DIR")?).join("empty");
    rustc.args(["-", "-lpool_native", "-o"]).arg(program);
    rustc.arg("--target").arg(env::var_os("TARGET")?);
    rustc.args(directory.map(|path| format!("-Lnative={path}")));
    let linker = env::var("RUSTC_LINKER").ok();
    rustc.args(linker.map(|path| format!("-Clinker={path}")));
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    rustc.args(flags.split_terminator('\x1f'));
    rustc.stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = rustc.spawn().ok()?;
    let source = b"//! Empty.\nfn main() {}";
    child.stdin.take()?.write_all(source).ok()?;
    Some(child.wait().ok()?.success())
}

fn main() {
    println!("cargo:rerun-if-env-changed=POOL_LIB_DIR");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    let directory = env::var("POOL_LIB_DIR").ok().or_else(from_pkg_config);
    if links(directory.as_deref()) == Some(false) {
        eprintln!(
            "libpool_native was not found. Install libpool, then set POOL_LIB_DIR to the folder \
             that holds it, or add that folder's pkgconfig to PKG_CONFIG_PATH."
        );
        exit(1);
    }
    if let Some(directory) = directory {
        println!("cargo:rustc-link-search=native={directory}");
    }
    println!("cargo:rustc-link-lib=pool_native");
}
