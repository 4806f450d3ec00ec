//! The types that a tensor can hold.
use crate::ffi;

pub trait Sealed {
    const DATA_TYPE: u32;
}

/// A type that libpool reads and writes. Other crates cannot implement it, because safety rests on
/// each type having the size and the values of its C counterpart.
pub trait Element: Sealed + Copy + Send + Sync + 'static {}

macro_rules! short_floats {
    ($($(#[$doc:meta])* $name:ident($bits:ty),)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(transparent)]
        pub struct $name(pub $bits);
    )*};
}

short_floats! {
    /// The bits of an IEEE half float.
    F16(u16),
    /// The bits of a bfloat16.
    Bf16(u16),
    /// The bits of an 8-bit float with 5 bits of exponent.
    F8E5M2(u8),
    /// The bits of an 8-bit float with 4 bits of exponent, and no infinities.
    F8E4M3(u8),
}

macro_rules! elements {
    ($($type:ty => $data_type:ident,)*) => {$(
        impl Sealed for $type {
            const DATA_TYPE: u32 = ffi::$data_type;
        }
        impl Element for $type {}
    )*};
}

elements! {
    f32 => POOL_F32,
    f64 => POOL_F64,
    F16 => POOL_F16,
    Bf16 => POOL_BF16,
    F8E5M2 => POOL_F8_E5M2,
    F8E4M3 => POOL_F8_E4M3,
    i8 => POOL_S8,
    i16 => POOL_S16,
    i32 => POOL_S32,
    i64 => POOL_S64,
    u8 => POOL_U8,
    u16 => POOL_U16,
    u32 => POOL_U32,
    u64 => POOL_U64,
    bool => POOL_BOOL, // the library stores only 0 and 1
}
