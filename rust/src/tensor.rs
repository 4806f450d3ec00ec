//! Tensors without their data.
use std::marker::PhantomData;
use std::mem::size_of;

use crate::error::{check, invalid, narrow_all};
use crate::{ffi, Element, Result};

/// An inner block of a custom layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// How many elements it has.
    pub size: usize,
    /// The position in the shape that it divides.
    pub axis: usize,
}

/// How a tensor lies in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Row-major: NCW, NCHW, NCDHW.
    #[default]
    Plain,
    /// NWC, NHWC, NDHWC.
    ChannelsLast,
    /// nChw8c and its kin. Channels are padded to whole blocks.
    Blocked8,
    /// nChw16c and its kin.
    Blocked16,
    /// A strided view, or oneDNN's blocking descriptor.
    Custom {
        /// One for each axis, in elements, from one block to the next.
        strides: Vec<usize>,
        /// They lie innermost in memory, the last one innermost of all. A view has none.
        blocks: Vec<Block>,
    },
}

/// The description of a tensor of `T`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor<T> {
    /// Batch, channels, then one to three axes of space, whatever the layout.
    pub shape: Vec<usize>,
    /// The order in memory.
    pub layout: Layout,
    /// An integer `q` stands for `(q - zero_point) * scale`.
    pub scale: f32,
    /// See `scale`.
    pub zero_point: i32,
    element: PhantomData<T>,
}

impl<T: Element> Tensor<T> {
    /// A row-major tensor of plain numbers.
    pub fn new(shape: &[usize]) -> Self {
        Self {
            shape: shape.to_vec(),
            layout: Layout::Plain,
            scale: 1.0,
            zero_point: 0,
            element: PhantomData,
        }
    }

    /// The same in another layout.
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The same with a scale and a zero point.
    pub fn with_quantization(self, scale: f32, zero_point: i32) -> Self {
        Self {
            scale,
            zero_point,
            ..self
        }
    }

    /// The same shape and layout, holding plain numbers of another type.
    pub fn with_type<U: Element>(self) -> Tensor<U> {
        Tensor::new(&self.shape).with_layout(self.layout)
    }

    /// The elements that a slice for this tensor needs, padding and gaps included.
    pub fn buffer_len(&self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: both pointers are references.
        check(unsafe { ffi::pool_tensor_bytes(&self.to_c("tensor")?, &mut bytes) })?;
        let bytes =
            usize::try_from(bytes).map_err(|_| invalid("tensor is too large".to_owned()))?;
        Ok(bytes / size_of::<T>())
    }

    pub(crate) fn to_c(&self, name: &str) -> Result<ffi::pool_tensor_t> {
        let (layout, strides, blocks): (u32, &[usize], &[Block]) = match &self.layout {
            Layout::Plain => (ffi::POOL_LAYOUT_PLAIN, &[], &[]),
            Layout::ChannelsLast => (ffi::POOL_LAYOUT_CHANNELS_LAST, &[], &[]),
            Layout::Blocked8 => (ffi::POOL_LAYOUT_BLOCKED_8, &[], &[]),
            Layout::Blocked16 => (ffi::POOL_LAYOUT_BLOCKED_16, &[], &[]),
            Layout::Custom { strides, .. } if strides.len() != self.shape.len() => {
                return Err(invalid(format!("{name} needs one stride for each axis")));
            }
            Layout::Custom { strides, blocks } => (ffi::POOL_LAYOUT_CUSTOM, strides, blocks),
        };
        let (sizes, axes): (Vec<_>, Vec<_>) =
            blocks.iter().map(|block| (block.size, block.axis)).unzip();
        Ok(ffi::pool_tensor_t {
            struct_size: size_of::<ffi::pool_tensor_t>() as u32,
            data_type: T::DATA_TYPE,
            layout,
            rank: self.shape.len() as u32,
            shape: narrow_all(&self.shape, &format!("{name}.shape"))?,
            scale: self.scale,
            zero_point: self.zero_point,
            strides: narrow_all(strides, &format!("{name}.strides"))?,
            block_count: blocks.len() as i64,
            block_sizes: narrow_all(&sizes, &format!("{name}.blocks"))?,
            block_axes: narrow_all(&axes, &format!("{name}.blocks"))?,
        })
    }
}
