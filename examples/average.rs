//! Average pooling through Rust's ordinary FFI.
//!
//!   rustc --edition 2021 average.rs $(pkg-config --libs-only-L pool-native)
use std::ffi::{c_void, CStr};
use std::mem::size_of;
use std::os::raw::c_char;

const POOL_F32: u32 = 1;
const POOL_MEAN: u32 = 3;

/// pool_tensor_t
#[repr(C)]
#[derive(Clone, Default)]
struct Tensor {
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

/// pool_desc_t
#[repr(C)]
#[derive(Default)]
struct Desc {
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
}

#[link(name = "pool_native")]
extern "C" {
    fn pool_last_error() -> *const c_char;
    fn pool_infer_output(desc: &Desc, input: &Tensor, output: &mut Tensor) -> i32;
    fn pool_compute(
        desc: &Desc,
        input: &Tensor,
        input_data: *const c_void,
        output: &Tensor,
        output_data: *mut c_void,
        indices: *mut i64,
    ) -> i32;
}

fn check(status: i32) -> Result<(), String> {
    if status == 0 {
        return Ok(());
    }
    let message = unsafe { CStr::from_ptr(pool_last_error()) };
    Err(message.to_string_lossy().into_owned())
}

fn moving_average(samples: &[f32], width: i64) -> Result<Vec<f32>, String> {
    let desc = Desc {
        struct_size: size_of::<Desc>() as u32,
        reduction: POOL_MEAN,
        kernel_size: [width, 0, 0],
        stride: [1, 0, 0],
        ..Desc::default()
    };
    let input = Tensor {
        struct_size: size_of::<Tensor>() as u32,
        data_type: POOL_F32,
        rank: 3,
        shape: [1, 1, samples.len() as i64, 0, 0],
        ..Tensor::default()
    };
    let mut output = input.clone();
    check(unsafe { pool_infer_output(&desc, &input, &mut output) })?;
    let mut averages = vec![0.0f32; output.shape[2] as usize];
    let (from, to) = (samples.as_ptr().cast(), averages.as_mut_ptr().cast());
    check(unsafe { pool_compute(&desc, &input, from, &output, to, std::ptr::null_mut()) })?;
    Ok(averages)
}

fn main() -> Result<(), String> {
    let averages = moving_average(&[1.0, 2.0, 4.0, 8.0], 2)?;
    println!("{averages:?}");
    assert_eq!(averages, [1.5, 3.0, 6.0]);
    println!("{}", moving_average(&[1.0], 2).unwrap_err());
    Ok(())
}
