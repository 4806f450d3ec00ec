//! Safe bindings to libpool's native API: pooling in one to three dimensions.
//!
//! Names and fields mean what they do in `pool/pool.h`, and `docs/semantics.md` defines every
//! result. A [`Plan`] checks the length of each slice before it runs. [`Windows`] has blocks,
//! filters and rolling windows on arrays of any rank.
//!
//! ```
//! use libpool::{Buffers, Desc, Plan, Tensor};
//!
//! let desc = Desc { kernel_size: [2, 2, 0], stride: [2, 2, 0], ..Desc::default() };
//! let input = Tensor::<u8>::new(&[1, 1, 2, 4]);
//! let plan = Plan::new(&desc, &input, &desc.infer_output(&input)?)?;
//!
//! let mut maxima = [0; 2];
//! plan.run(Buffers::new(&[1, 2, 3, 4, 5, 6, 7, 8], &mut maxima))?;
//! assert_eq!(maxima, [6, 8]);
//! # Ok::<(), libpool::Error>(())
//! ```

mod arrays;
mod buffers;
mod callers_pool;
mod desc;
mod element;
mod error;
mod ffi;
#[cfg(test)]
mod header_test;
mod parts;
mod plan;
mod tensor;

pub use arrays::{Absence, Array, ArrayMut, Border, Placement, Statistic, Windows};
pub use buffers::Buffers;
pub use desc::{
    Convention, Desc, Divisor, Indices, NanRule, Operation, Padding, Reduction, Rounding, Ties,
    Window,
};
pub use element::{Bf16, Element, F16, F8E4M3, F8E5M2};
pub use error::{Error, ErrorKind, Result};
pub use parts::Part;
pub use plan::Plan;
pub use tensor::{Block, Layout, Tensor};

/// Sets how many threads, from 1 to 1024, a call in this process may use. 0 returns to the
/// default: `OMP_NUM_THREADS`, or else the CPUs that the process may use, within a container's
/// quota.
pub fn set_thread_count(count: usize) -> Result<()> {
    let count = error::narrow(count, "the thread count")?;
    // SAFETY: it takes no pointer.
    error::check(unsafe { ffi::pool_set_thread_count(count) })
}

/// The count that was set, or else the default.
pub fn thread_count() -> usize {
    // SAFETY: it takes no pointer.
    unsafe { ffi::pool_get_thread_count() as usize }
}

/// The library's release, as "major.minor.patch".
pub fn version() -> String {
    // SAFETY: the text is static.
    unsafe { ffi::text(ffi::pool_version()) }
}
