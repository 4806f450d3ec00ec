//! The slices of one execution, and the checks that keep the library within them.
use std::mem::size_of;
use std::ptr::{null, null_mut};

use crate::error::invalid;
use crate::{ffi, Element, Result};

enum IndexSlice<'a> {
    Missing,
    Shared(&'a [i64]),
    Exclusive(&'a mut [i64]),
}

/// The slices of one execution. Each may be longer than its tensor needs.
pub struct Buffers<'a, Input, Output> {
    input: &'a [Input],
    output: &'a mut [Output],
    indices: IndexSlice<'a>,
    forward_input: &'a [Output],
}

/// How many elements a plan may touch in each slice.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    pub input: usize,
    pub output: usize,
    pub indices: usize,
    pub forward_input: usize,
    pub writes_indices: bool,
}

fn check_length(name: &str, length: usize, needed: usize) -> Result<()> {
    if length < needed {
        return Err(invalid(format!(
            "{name} has {length} elements, but needs {needed}"
        )));
    }
    Ok(())
}

impl<'a, Input: Element, Output: Element> Buffers<'a, Input, Output> {
    /// What is read, and what is written.
    pub fn new(input: &'a [Input], output: &'a mut [Output]) -> Self {
        Self {
            input,
            output,
            indices: IndexSlice::Missing,
            forward_input: &[],
        }
    }

    /// Adds room for the indices that pooling writes.
    pub fn indices_mut(self, indices: &'a mut [i64]) -> Self {
        Self {
            indices: IndexSlice::Exclusive(indices),
            ..self
        }
    }

    /// Adds the indices that a gradient or unpooling reads.
    pub fn indices(self, indices: &'a [i64]) -> Self {
        Self {
            indices: IndexSlice::Shared(indices),
            ..self
        }
    }

    /// Adds what was pooled, for the gradient of Lp or of root mean square.
    pub fn forward_input(self, forward_input: &'a [Output]) -> Self {
        Self {
            forward_input,
            ..self
        }
    }

    /// The result's pointers cover `needs`, and are valid for `'a`.
    pub(crate) fn into_execution(self, needs: &Needs) -> Result<ffi::pool_execution_t> {
        let (index_count, indices) = match self.indices {
            IndexSlice::Missing => (0, null_mut()),
            IndexSlice::Shared(_) if needs.writes_indices => {
                return Err(invalid(
                    "pooling writes the indices: pass them with indices_mut".to_owned(),
                ));
            }
            IndexSlice::Shared(slice) => (slice.len(), slice.as_ptr().cast_mut()),
            IndexSlice::Exclusive(slice) => (slice.len(), slice.as_mut_ptr()),
        };
        check_length("input", self.input.len(), needs.input)?;
        check_length("output", self.output.len(), needs.output)?;
        check_length("indices", index_count, needs.indices)?;
        check_length(
            "forward_input",
            self.forward_input.len(),
            needs.forward_input,
        )?;
        Ok(ffi::pool_execution_t {
            struct_size: size_of::<ffi::pool_execution_t>() as u32,
            thread_count: 0,
            input_data: self.input.as_ptr().cast(),
            output_data: self.output.as_mut_ptr().cast(),
            indices,
            // Null where it is not checked, so that the library would refuse rather than read it.
            forward_input_data: if needs.forward_input == 0 {
                null()
            } else {
                self.forward_input.as_ptr().cast()
            },
            run_tasks: None,
            pool: null_mut(),
        })
    }
}
