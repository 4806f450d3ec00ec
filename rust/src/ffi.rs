//! `pool/pool.h` and `pool/arrays.h` in Rust. The macros also list what they declare, for `header_test`.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_void, CStr};

macro_rules! constants {
    ($($name:ident = $value:literal,)*) => {
        $(
            #[allow(dead_code)] // the header's are all here, used or not
            pub const $name: u32 = $value;
        )*

        #[cfg(test)]
        pub const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

macro_rules! structs {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy)]
            pub struct $name { $(pub $field: $type,)* }
        )*

        #[cfg(test)]
        pub fn structs() -> Vec<crate::header_test::Struct> {
            use crate::header_test::{CType, Struct};
            use std::mem::{offset_of, size_of};
            vec![$(Struct {
                name: stringify!($name),
                size: size_of::<$name>(),
                fields: vec![$((stringify!($field), offset_of!($name, $field), <$type>::in_c())),*],
            }),*]
        }
    };
}

macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        extern "C" { $(pub fn $name($($argument: $type),*) -> $result;)* }

        #[cfg(test)]
        pub fn functions() -> Vec<(&'static str, String)> {
            use crate::header_test::{function_in_c, CType};
            vec![$((stringify!($name), function_in_c(&<$result>::in_c(), &[$(<$type>::in_c()),*]))),*]
        }
    };
}

constants! {
    POOL_SUCCESS = 0,
    POOL_INVALID_ARGUMENT = 1,
    POOL_UNSUPPORTED = 2,
    POOL_OUT_OF_MEMORY = 3,
    POOL_INTERNAL_ERROR = 4,
    POOL_F32 = 1,
    POOL_F64 = 2,
    POOL_F16 = 3,
    POOL_BF16 = 4,
    POOL_S32 = 5,
    POOL_S16 = 6,
    POOL_S8 = 7,
    POOL_U8 = 8,
    POOL_BOOL = 9,
    POOL_U16 = 10,
    POOL_U32 = 11,
    POOL_S64 = 12,
    POOL_U64 = 13,
    POOL_F8_E5M2 = 14,
    POOL_F8_E4M3 = 15,
    POOL_LAYOUT_PLAIN = 0,
    POOL_LAYOUT_CHANNELS_LAST = 1,
    POOL_LAYOUT_BLOCKED_8 = 2,
    POOL_LAYOUT_BLOCKED_16 = 3,
    POOL_LAYOUT_CUSTOM = 4,
    POOL_FORWARD = 0,
    POOL_BACKWARD = 1,
    POOL_UNPOOL = 2,
    POOL_MAX = 0,
    POOL_MIN = 1,
    POOL_SUM = 2,
    POOL_MEAN = 3,
    POOL_ROOT_MEAN_SQUARE = 4,
    POOL_LP = 5,
    POOL_CONVENTION_PYTORCH = 0,
    POOL_CONVENTION_ONNX = 1,
    POOL_CONVENTION_ONEDNN = 2,
    POOL_CONVENTION_ARMNN = 3,
    POOL_CONVENTION_TENSORFLOW = 4,
    POOL_WINDOW_FIXED = 0,
    POOL_WINDOW_GLOBAL = 1,
    POOL_WINDOW_ADAPTIVE = 2,
    POOL_PADDING_EXPLICIT = 0,
    POOL_PADDING_SAME_UPPER = 1,
    POOL_PADDING_SAME_LOWER = 2,
    POOL_ROUNDING_FLOOR = 0,
    POOL_ROUNDING_CEIL = 1,
    POOL_DIVISOR_BY_CONVENTION = 0,
    POOL_DIVISOR_WHOLE_KERNEL = 1,
    POOL_DIVISOR_PADDED_WINDOW = 2,
    POOL_DIVISOR_REAL_ELEMENTS = 3,
    POOL_NAN_BY_CONVENTION = 0,
    POOL_NAN_PROPAGATE = 1,
    POOL_NAN_SKIP = 2,
    POOL_NAN_SKIP_IN_SUMS_TOO = 3,
    POOL_TIES_BY_CONVENTION = 0,
    POOL_TIES_TO_EVEN = 1,
    POOL_TIES_AWAY_FROM_ZERO = 2,
    POOL_INDICES_NONE = 0,
    POOL_INDICES_BY_CONVENTION = 1,
    POOL_INDICES_PLANE = 2,
    POOL_INDICES_TENSOR = 3,
    POOL_INDICES_TENSOR_COLUMN_MAJOR = 4,
    POOL_ARRAY_STRIDED = 1,
    POOL_ARRAY_SWAPPED = 2,
    POOL_STATISTIC_MEAN = 0,
    POOL_STATISTIC_SUM = 1,
    POOL_STATISTIC_MIN = 2,
    POOL_STATISTIC_MAX = 3,
    POOL_STATISTIC_ROOT_MEAN_SQUARE = 4,
    POOL_STATISTIC_COUNT = 5,
    POOL_STATISTIC_VARIANCE = 6,
    POOL_STATISTIC_DEVIATION = 7,
    POOL_STATISTIC_MODE = 8,
    POOL_STATISTIC_MEDIAN = 9,
    POOL_PLACEMENT_BLOCKS = 0,
    POOL_PLACEMENT_WHOLE_BLOCKS = 1,
    POOL_PLACEMENT_CENTRED = 2,
    POOL_PLACEMENT_TRAILING = 3,
    POOL_BORDER_ABSENT = 0,
    POOL_BORDER_REFLECT = 1,
    POOL_BORDER_MIRROR = 2,
    POOL_BORDER_NEAREST = 3,
    POOL_BORDER_WRAP = 4,
    POOL_BORDER_CONSTANT = 5,
}

#[repr(C)]
pub struct pool_plan_t {
    opaque: [u8; 0],
}

pub type Task = unsafe extern "C" fn(*mut c_void, i64);
pub type RunTasks = unsafe extern "C" fn(*mut c_void, i64, Task, *mut c_void);

structs! {
    struct pool_tensor_t {
        struct_size: u32,
        data_type: u32,
        layout: u32,
        rank: u32,
        shape: [i64; 5],
        scale: f32,
        zero_point: i32,
        strides: [i64; 5],
        block_count: i64,
        block_sizes: [i64; 12],
        block_axes: [i64; 12],
    }

    struct pool_desc_t {
        struct_size: u32,
        operation: u32,
        reduction: u32,
        convention: u32,
        window: u32,
        padding: u32,
        rounding: u32,
        divisor: u32,
        nan_rule: u32,
        ties: u32,
        indices: u32,
        thread_count: i32,
        kernel_size: [i64; 3],
        stride: [i64; 3],
        dilation: [i64; 3],
        padding_before: [i64; 3],
        padding_after: [i64; 3],
        output_size: [i64; 3],
        divisor_override: i64,
        power: f64,
        scales_to_whole_kernel: i64,
    }

    struct pool_execution_t {
        struct_size: u32,
        thread_count: i32,
        input_data: *const c_void,
        output_data: *mut c_void,
        indices: *mut i64,
        forward_input_data: *const c_void,
        run_tasks: Option<RunTasks>,
        pool: *mut c_void,
    }

    struct pool_array_t {
        struct_size: u32,
        data_type: u32,
        rank: u32,
        flags: u32,
        data: *mut c_void,
        shape: [i64; 32],
        byte_strides: [i64; 32],
    }

    struct pool_windows_t {
        struct_size: u32,
        statistic: u32,
        placement: u32,
        border: u32,
        size: [i64; 32],
        border_value: f64,
        ddof: i64,
        min_count: i64,
        nodata: *const c_void,
        fill: *const c_void,
        skips_nan: u32,
        thread_count: i32,
        run_tasks: Option<RunTasks>,
        pool: *mut c_void,
    }

    struct pool_masks_t {
        struct_size: u32,
        r#where: *const pool_array_t,
        mask: *const pool_array_t,
        output_mask: *const pool_array_t,
    }
}

functions! {
    fn pool_last_error() -> *const c_char;
    fn pool_tensor_bytes(tensor: *const pool_tensor_t, bytes: *mut i64) -> i32;
    fn pool_infer_output(
        desc: *const pool_desc_t,
        input: *const pool_tensor_t,
        output: *mut pool_tensor_t
    ) -> i32;
    fn pool_plan_create(
        desc: *const pool_desc_t,
        input: *const pool_tensor_t,
        output: *const pool_tensor_t,
        plan: *mut *mut pool_plan_t
    ) -> i32;
    fn pool_plan_run(plan: *const pool_plan_t, execution: *const pool_execution_t) -> i32;
    fn pool_plan_part_count(plan: *const pool_plan_t, count: *mut i64) -> i32;
    fn pool_plan_run_part(
        plan: *const pool_plan_t,
        execution: *const pool_execution_t,
        part: i64
    ) -> i32;
    fn pool_plan_kernel_name(plan: *const pool_plan_t, name: *mut *const c_char) -> i32;
    fn pool_plan_destroy(plan: *mut pool_plan_t) -> ();
    fn pool_set_thread_count(count: i32) -> i32;
    fn pool_get_thread_count() -> i32;
    fn pool_version() -> *const c_char;
    fn pool_infer_array(
        windows: *const pool_windows_t,
        input: *const pool_array_t,
        output: *mut pool_array_t
    ) -> i32;
    fn pool_reduce_array(
        windows: *const pool_windows_t,
        input: *const pool_array_t,
        output: *const pool_array_t,
        masks: *const pool_masks_t
    ) -> i32;
}

/// # Safety
/// `pointer` must point to a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }
        .to_string_lossy()
        .into_owned()
}
