//! Has a C compiler check `ffi` against the headers.
use std::env;
use std::ffi::c_void;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::ffi;

const HEADER: &str = concat!(
    include_str!("../../include/pool/pool.h"),
    include_str!("../../include/pool/arrays.h")
);

pub struct Struct {
    pub name: &'static str,
    pub size: usize,
    /// The name, the offset and the type of each.
    pub fields: Vec<(&'static str, usize, String)>,
}

pub trait CType {
    fn in_c() -> String;
}

pub fn function_in_c(result: &str, arguments: &[String]) -> String {
    let list = if arguments.is_empty() {
        "void".to_owned()
    } else {
        arguments.join(", ")
    };
    format!("__typeof__({result}({list}))")
}

macro_rules! c_types {
    ($($type:ty => $name:literal,)*) => {
        $(impl CType for $type { fn in_c() -> String { $name.to_owned() } })*
    };
}

c_types! {
    () => "void",
    c_void => "void",
    std::ffi::c_char => "char",
    u32 => "uint32_t",
    i32 => "int32_t",
    i64 => "int64_t",
    f32 => "float",
    f64 => "double",
    ffi::pool_tensor_t => "pool_tensor_t",
    ffi::pool_desc_t => "pool_desc_t",
    ffi::pool_execution_t => "pool_execution_t",
    ffi::pool_array_t => "pool_array_t",
    ffi::pool_windows_t => "pool_windows_t",
    ffi::pool_masks_t => "pool_masks_t",
    ffi::pool_plan_t => "pool_plan_t",
}

impl<T: CType> CType for *const T {
    fn in_c() -> String {
        format!("{} const*", T::in_c())
    }
}

impl<T: CType> CType for *mut T {
    fn in_c() -> String {
        format!("{}*", T::in_c())
    }
}

impl<T: CType, const LENGTH: usize> CType for [T; LENGTH] {
    fn in_c() -> String {
        format!("{}[{LENGTH}]", T::in_c())
    }
}

impl<A: CType, B: CType> CType for unsafe extern "C" fn(A, B) {
    fn in_c() -> String {
        function_in_c("void", &[A::in_c(), B::in_c()]) + "*"
    }
}

impl<A: CType, B: CType, C: CType, D: CType> CType for Option<unsafe extern "C" fn(A, B, C, D)> {
    fn in_c() -> String {
        function_in_c("void", &[A::in_c(), B::in_c(), C::in_c(), D::in_c()]) + "*"
    }
}

fn conditions() -> Vec<String> {
    let has_type = |value: &str, expected: &str| {
        format!("__builtin_types_compatible_p(__typeof__({value}), {expected})")
    };
    let mut conditions = Vec::new();
    for (name, value) in ffi::CONSTANTS {
        conditions.push(format!("{name} == {value}"));
    }
    for Struct { name, size, fields } in ffi::structs() {
        conditions.push(format!("sizeof({name}) == {size}"));
        for (field, offset, expected) in fields {
            let field = field.trim_start_matches("r#");
            conditions.push(format!("offsetof({name}, {field}) == {offset}"));
            conditions.push(has_type(&format!("(({name}*)0)->{field}"), &expected));
        }
    }
    for (name, expected) in ffi::functions() {
        conditions.push(has_type(name, &expected));
    }
    conditions
}

#[test]
fn declarations_match_the_header() {
    let mut compiler = Command::new(env::var("CC").unwrap_or("cc".to_owned()))
        .args(["-std=c11", "-fsyntax-only", "-x", "c", "-"])
        .stdin(Stdio::piped())
        .spawn()
        .expect("this test needs a C compiler: set CC");
    let mut source = compiler.stdin.take().unwrap();
    let header = HEADER.replace("#include \"pool.h\"", "");
    writeln!(source, "#include <stddef.h>\n{header}").unwrap();
    for condition in conditions() {
        writeln!(source, "_Static_assert({condition}, \"{condition}\");").unwrap();
    }
    drop(source);
    assert!(compiler.wait().unwrap().success());
}

#[test]
fn no_constant_of_the_header_is_missing() {
    let words: Vec<&str> = HEADER.split_whitespace().collect();
    let in_header: Vec<&str> = words
        .windows(2)
        .filter(|pair| pair[0].starts_with("POOL_") && pair[1] == "=")
        .map(|pair| pair[0])
        .collect();
    let declared: Vec<&str> = ffi::CONSTANTS.iter().map(|(name, _)| *name).collect();
    assert_eq!(declared, in_header);
}

#[test]
fn the_crate_has_the_librarys_version() {
    assert_eq!(crate::version(), env!("CARGO_PKG_VERSION"));
}
