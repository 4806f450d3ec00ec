//! Whole jobs on arrays of any rank: blocks, filters and rolling windows.
use std::mem::size_of;
use std::ptr;

use crate::desc::choices;
use crate::error::{check, invalid, narrow, narrow_all};
use crate::{ffi, Element, Result};

choices! {
    /// What each window is reduced to. The last two are for blocks only.
    Statistic {
        Mean = POOL_STATISTIC_MEAN,
        Sum = POOL_STATISTIC_SUM,
        Min = POOL_STATISTIC_MIN,
        Max = POOL_STATISTIC_MAX,
        RootMeanSquare = POOL_STATISTIC_ROOT_MEAN_SQUARE,
        Count = POOL_STATISTIC_COUNT,
        Variance = POOL_STATISTIC_VARIANCE,
        Deviation = POOL_STATISTIC_DEVIATION,
        Mode = POOL_STATISTIC_MODE,
        Median = POOL_STATISTIC_MEDIAN,
    }
    /// Where the windows lie.
    Placement {
        Blocks = POOL_PLACEMENT_BLOCKS,
        WholeBlocks = POOL_PLACEMENT_WHOLE_BLOCKS,
        Centred = POOL_PLACEMENT_CENTRED,
        Trailing = POOL_PLACEMENT_TRAILING,
    }
    /// What lies beyond the ends of an axis.
    Border {
        Absent = POOL_BORDER_ABSENT,
        Reflect = POOL_BORDER_REFLECT,
        Mirror = POOL_BORDER_MIRROR,
        Nearest = POOL_BORDER_NEAREST,
        Wrap = POOL_BORDER_WRAP,
        Constant = POOL_BORDER_CONSTANT,
    }
}

/// Dense elements in row-major order, and their shape.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a, T>(pub &'a [T], pub &'a [usize]);

/// The same, to be written.
#[derive(Debug)]
pub struct ArrayMut<'a, T>(pub &'a mut [T], pub &'a [usize]);

/// What is absent, and what an absent result gets.
#[derive(Debug)]
pub struct Absence<'a, Input, Output> {
    /// An element that equals this is absent.
    pub nodata: Option<Input>,
    /// Without it, an absent result is NaN.
    pub fill: Option<Output>,
    /// True where an element is present: `where` in C. It broadcasts, as does the next.
    pub present: Option<Array<'a, bool>>,
    /// True where an element is absent.
    pub mask: Option<Array<'a, bool>>,
    /// Becomes true where a result is absent.
    pub output_mask: Option<ArrayMut<'a, bool>>,
}

impl<Input, Output> Default for Absence<'_, Input, Output> {
    fn default() -> Self {
        Self {
            nodata: None,
            fill: None,
            present: None,
            mask: None,
            output_mask: None,
        }
    }
}

/// What to compute. `pool/arrays.h` has the limits, and `docs/arrays.md` defines every result.
///
/// ```
/// use libpool::{Absence, Array, ArrayMut, Windows};
///
/// let windows = Windows::new(&[2, 2]);
/// let heights = Array(&[10_i16, 20, 5, 30, -9999, 7], &[2, 3]);
/// let shape = windows.result_shape(heights.1)?;
/// let mut means = vec![0_f32; shape.iter().product()];
/// let holes = Absence { nodata: Some(-9999), ..Absence::default() };
/// windows.reduce(heights, ArrayMut(&mut means, &shape), holes)?;
/// assert_eq!(means, [20.0, 6.0]);
/// # Ok::<(), libpool::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Windows {
    /// One for each axis.
    pub size: Vec<usize>,
    /// The mean by default.
    pub statistic: Statistic,
    /// Blocks by default.
    pub placement: Placement,
    /// Absent by default.
    pub border: Border,
    /// For [`Border::Constant`].
    pub border_value: f64,
    /// A variance divides by its count less this.
    pub ddof: usize,
    /// A result of fewer elements is absent; 1 by default.
    pub min_count: usize,
    /// Whether NaN is absent.
    pub skips_nan: bool,
    /// At most this many; 0 keeps the process's count.
    pub thread_count: usize,
}

fn without_data<T: Element>(shape: &[usize], name: &str) -> Result<ffi::pool_array_t> {
    Ok(ffi::pool_array_t {
        struct_size: size_of::<ffi::pool_array_t>() as u32,
        data_type: T::DATA_TYPE,
        rank: narrow(shape.len(), name)?,
        flags: 0,
        data: ptr::null_mut(),
        shape: narrow_all(shape, name)?,
        byte_strides: [0; 32],
    })
}

fn describe<T: Element>(
    elements: *const [T],
    length: usize,
    shape: &[usize],
    name: &str,
) -> Result<ffi::pool_array_t> {
    if shape
        .iter()
        .try_fold(1_usize, |count, &size| count.checked_mul(size))
        != Some(length)
    {
        return Err(invalid(format!(
            "{name} has {length} elements, but the shape {shape:?}"
        )));
    }
    Ok(ffi::pool_array_t {
        data: elements.cast_mut().cast(),
        ..without_data::<T>(shape, name)?
    })
}

impl<T: Element> Array<'_, T> {
    fn describe(&self, name: &str) -> Result<ffi::pool_array_t> {
        describe(self.0, self.0.len(), self.1, name)
    }
}

impl<T: Element> ArrayMut<'_, T> {
    fn describe(&mut self, name: &str) -> Result<ffi::pool_array_t> {
        let length = self.0.len();
        describe(ptr::from_mut(self.0), length, self.1, name)
    }
}

fn address<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(ptr::null(), ptr::from_ref)
}

impl Windows {
    /// The means of blocks of that size.
    pub fn new(size: &[usize]) -> Self {
        Self {
            size: size.to_vec(),
            statistic: Statistic::default(),
            placement: Placement::default(),
            border: Border::default(),
            border_value: 0.0,
            ddof: 0,
            min_count: 1,
            skips_nan: false,
            thread_count: 0,
        }
    }

    /// That of the result, for an input of the given one.
    pub fn result_shape(&self, shape: &[usize]) -> Result<Vec<usize>> {
        let input = without_data::<u8>(shape, "input")?;
        let mut output = input;
        // SAFETY: it reads no data, and the structs outlive the call.
        check(unsafe { ffi::pool_infer_array(&self.describe(shape.len())?, &input, &mut output) })?;
        Ok(output.shape[..shape.len()]
            .iter()
            .map(|&size| size as usize)
            .collect())
    }

    /// Computes, on libpool's threads.
    pub fn reduce<Input: Element, Output: Element>(
        &self,
        input: Array<'_, Input>,
        mut output: ArrayMut<'_, Output>,
        mut absence: Absence<'_, Input, Output>,
    ) -> Result<()> {
        let windows = ffi::pool_windows_t {
            nodata: address(&absence.nodata).cast(),
            fill: address(&absence.fill).cast(),
            ..self.describe(input.1.len())?
        };
        let present = absence
            .present
            .map(|flags| flags.describe("present"))
            .transpose()?;
        let mask = absence
            .mask
            .map(|flags| flags.describe("mask"))
            .transpose()?;
        let output_mask = absence
            .output_mask
            .as_mut()
            .map(|flags| flags.describe("output_mask"))
            .transpose()?;
        let masks = ffi::pool_masks_t {
            struct_size: size_of::<ffi::pool_masks_t>() as u32,
            r#where: address(&present),
            mask: address(&mask),
            output_mask: address(&output_mask),
        };
        let (input, output) = (input.describe("input")?, output.describe("output")?);
        // SAFETY: each slice is as long as its shape says, and is borrowed until this returns.
        check(unsafe { ffi::pool_reduce_array(&windows, &input, &output, &masks) })
    }

    fn describe(&self, rank: usize) -> Result<ffi::pool_windows_t> {
        if self.size.len() != rank {
            return Err(invalid(format!(
                "size needs one entry for each of {rank} axes"
            )));
        }
        Ok(ffi::pool_windows_t {
            struct_size: size_of::<ffi::pool_windows_t>() as u32,
            statistic: self.statistic as u32,
            placement: self.placement as u32,
            border: self.border as u32,
            size: narrow_all(&self.size, "size")?,
            border_value: self.border_value,
            ddof: narrow(self.ddof, "ddof")?,
            min_count: narrow(self.min_count, "min_count")?,
            nodata: ptr::null(),
            fill: ptr::null(),
            skips_nan: self.skips_nan.into(),
            thread_count: narrow(self.thread_count, "the thread count")?,
            run_tasks: None,
            pool: ptr::null_mut(),
        })
    }
}
