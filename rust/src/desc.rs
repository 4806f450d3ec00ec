//! What to compute.
use std::mem::size_of;

use crate::error::{check, narrow, narrow_all};
use crate::{ffi, Element, Layout, Result, Tensor};

// The first choice is the default, as zero is in C.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident {
        $first:ident = $first_value:ident, $($other:ident = $value:ident,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum $name {
            #[doc = concat!("`", stringify!($first_value), "`")]
            #[default]
            $first = ffi::$first_value,
            $(
                #[doc = concat!("`", stringify!($value), "`")]
                $other = ffi::$value,
            )*
        }
    )*};
}

pub(crate) use choices;

choices! {
    /// Pooling, its gradient, or max unpooling.
    Operation {
        Forward = POOL_FORWARD,
        Backward = POOL_BACKWARD,
        Unpool = POOL_UNPOOL,
    }
    /// What is taken of each window.
    Reduction {
        Max = POOL_MAX,
        Min = POOL_MIN,
        Sum = POOL_SUM,
        Mean = POOL_MEAN,
        RootMeanSquare = POOL_ROOT_MEAN_SQUARE,
        Lp = POOL_LP,
    }
    /// Whose rules settle the output size, and each choice that is left `ByConvention`.
    Convention {
        PyTorch = POOL_CONVENTION_PYTORCH,
        Onnx = POOL_CONVENTION_ONNX,
        OneDnn = POOL_CONVENTION_ONEDNN,
        ArmNn = POOL_CONVENTION_ARMNN,
        TensorFlow = POOL_CONVENTION_TENSORFLOW,
    }
    /// How the windows are placed.
    Window {
        Fixed = POOL_WINDOW_FIXED,
        Global = POOL_WINDOW_GLOBAL,
        Adaptive = POOL_WINDOW_ADAPTIVE,
    }
    /// Where the padding comes from.
    Padding {
        Explicit = POOL_PADDING_EXPLICIT,
        SameUpper = POOL_PADDING_SAME_UPPER,
        SameLower = POOL_PADDING_SAME_LOWER,
    }
    /// Whether a last window may overhang explicit padding.
    Rounding {
        Floor = POOL_ROUNDING_FLOOR,
        Ceil = POOL_ROUNDING_CEIL,
    }
    /// What mean and root mean square divide by.
    Divisor {
        ByConvention = POOL_DIVISOR_BY_CONVENTION,
        WholeKernel = POOL_DIVISOR_WHOLE_KERNEL,
        PaddedWindow = POOL_DIVISOR_PADDED_WINDOW,
        RealElements = POOL_DIVISOR_REAL_ELEMENTS,
    }
    /// What is done with NaN.
    NanRule {
        ByConvention = POOL_NAN_BY_CONVENTION,
        Propagate = POOL_NAN_PROPAGATE,
        Skip = POOL_NAN_SKIP,
        SkipInSumsToo = POOL_NAN_SKIP_IN_SUMS_TOO,
    }
    /// Where a result halfway between two integers goes.
    Ties {
        ByConvention = POOL_TIES_BY_CONVENTION,
        ToEven = POOL_TIES_TO_EVEN,
        AwayFromZero = POOL_TIES_AWAY_FROM_ZERO,
    }
    /// How the winner of a max or min is numbered.
    Indices {
        None = POOL_INDICES_NONE,
        ByConvention = POOL_INDICES_BY_CONVENTION,
        Plane = POOL_INDICES_PLANE,
        Tensor = POOL_INDICES_TENSOR,
        TensorColumnMajor = POOL_INDICES_TENSOR_COLUMN_MAJOR,
    }
}

/// `pool_desc_t`, which explains the fields. End a literal with `..Desc::default()`, since later
/// releases add fields. Each array has one entry for each spatial axis; the rest are ignored.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Desc {
    pub operation: Operation,
    pub reduction: Reduction,
    pub convention: Convention,
    pub window: Window,
    pub padding: Padding,
    pub rounding: Rounding,
    pub divisor: Divisor,
    pub nan_rule: NanRule,
    pub ties: Ties,
    pub indices: Indices,
    pub thread_count: usize,
    pub kernel_size: [usize; 3],
    pub stride: [usize; 3],
    pub dilation: [usize; 3],
    pub padding_before: [usize; 3],
    pub padding_after: [usize; 3],
    pub output_size: [usize; 3],
    pub divisor_override: i64,
    pub power: f64,
    pub scales_to_whole_kernel: bool,
}

impl Desc {
    /// Describes the result of pooling or unpooling. It is dense, and has the input's type,
    /// quantization and order in memory.
    pub fn infer_output<T: Element>(&self, input: &Tensor<T>) -> Result<Tensor<T>> {
        let from = input.to_c("input")?;
        let mut to = from;
        // SAFETY: all the pointers are references.
        check(unsafe { ffi::pool_infer_output(&self.to_c()?, &from, &mut to) })?;
        let per_axis =
            |values: [i64; 5]| values.map(|value| value as usize)[..input.shape.len()].to_vec();
        let mut output = input.clone();
        output.shape = per_axis(to.shape);
        if let Layout::Custom { strides, .. } = &mut output.layout {
            *strides = per_axis(to.strides);
        }
        Ok(output)
    }

    pub(crate) fn to_c(self) -> Result<ffi::pool_desc_t> {
        Ok(ffi::pool_desc_t {
            struct_size: size_of::<ffi::pool_desc_t>() as u32,
            operation: self.operation as u32,
            reduction: self.reduction as u32,
            convention: self.convention as u32,
            window: self.window as u32,
            padding: self.padding as u32,
            rounding: self.rounding as u32,
            divisor: self.divisor as u32,
            nan_rule: self.nan_rule as u32,
            ties: self.ties as u32,
            indices: self.indices as u32,
            thread_count: narrow(self.thread_count, "the thread count")?,
            kernel_size: narrow_all(&self.kernel_size, "kernel_size")?,
            stride: narrow_all(&self.stride, "stride")?,
            dilation: narrow_all(&self.dilation, "dilation")?,
            padding_before: narrow_all(&self.padding_before, "padding_before")?,
            padding_after: narrow_all(&self.padding_after, "padding_after")?,
            output_size: narrow_all(&self.output_size, "output_size")?,
            divisor_override: self.divisor_override,
            power: self.power,
            scales_to_whole_kernel: self.scales_to_whole_kernel.into(),
        })
    }
}
