//! Finds the library: in `POOL_LIB_DIR`, else by pkg-config, else where the linker looks anyway.
use std::env;
use std::process::Command;

fn from_pkg_config() -> Option<String> {
    let arguments = ["--variable=libdir", "pool-native"];
    let output = Command::new("pkg-config").args(arguments).output().ok()?;
    let directory = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| directory.trim().to_owned())
}

fn main() {
    println!("cargo:rerun-if-env-changed=POOL_LIB_DIR");
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    if let Some(directory) = env::var("POOL_LIB_DIR").ok().or_else(from_pkg_config) {
        println!("cargo:rustc-link-search=native={directory}");
    }
    println!("cargo:rustc-link-lib=pool_native");
}
