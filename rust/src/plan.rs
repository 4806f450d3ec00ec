//! Plans, and running them on libpool's threads.
use std::marker::PhantomData;
use std::ptr::{null, null_mut};

use crate::buffers::Needs;
use crate::error::check;
use crate::{ffi, Buffers, Desc, Element, Indices, Operation, Reduction, Result, Tensor};

/// An operation on given shapes, checked and bound to a kernel. Threads may share one.
///
/// It takes only slices of the types that it was made for:
///
/// ```compile_fail,E0308
/// fn run(plan: &libpool::Plan<f64>, input: &[u8], output: &mut [f64]) {
///     plan.run(libpool::Buffers::new(input, output));
/// }
/// ```
#[derive(Debug)]
pub struct Plan<Input, Output = Input> {
    pub(crate) handle: *mut ffi::pool_plan_t,
    pub(crate) needs: Needs,
    elements: PhantomData<fn(Input) -> Output>,
}

// SAFETY: a plan never changes, and belongs to no thread.
unsafe impl<Input, Output> Send for Plan<Input, Output> {}
// SAFETY: as above.
unsafe impl<Input, Output> Sync for Plan<Input, Output> {}

impl<Input: Element, Output: Element> Plan<Input, Output> {
    /// `input` is always the tensor that is read, and `output` the one that is written.
    pub fn new(desc: &Desc, input: &Tensor<Input>, output: &Tensor<Output>) -> Result<Self> {
        let (how, from, to) = (desc.to_c()?, input.to_c("input")?, output.to_c("output")?);
        let mut plan = Self {
            handle: null_mut(),
            needs: Needs::default(),
            elements: PhantomData,
        };
        // SAFETY: all the pointers are references.
        check(unsafe { ffi::pool_plan_create(&how, &from, &to, &mut plan.handle) })?;

        let needs = &mut plan.needs;
        let is_forward = desc.operation == Operation::Forward;
        (needs.input, needs.output) = (input.buffer_len()?, output.buffer_len()?);
        if desc.indices != Indices::None {
            needs.indices = if is_forward {
                needs.output
            } else {
                needs.input
            };
            needs.writes_indices = is_forward;
        }
        let is_norm = matches!(desc.reduction, Reduction::Lp | Reduction::RootMeanSquare);
        if desc.operation == Operation::Backward && is_norm {
            needs.forward_input = needs.output;
        }
        Ok(plan)
    }

    /// Computes on libpool's threads, without allocating.
    pub fn run(&self, buffers: Buffers<'_, Input, Output>) -> Result<()> {
        let execution = buffers.into_execution(&self.needs)?;
        // SAFETY: the slices are long enough, and are borrowed until this returns.
        check(unsafe { ffi::pool_plan_run(self.handle, &execution) })
    }

    /// The kernel's name. It is for people: a later release may choose another kernel.
    pub fn kernel_name(&self) -> String {
        let mut name = null();
        // SAFETY: given a plan, the call cannot fail, and it stores a static text.
        unsafe {
            ffi::pool_plan_kernel_name(self.handle, &mut name);
            ffi::text(name)
        }
    }
}

impl<Input, Output> Drop for Plan<Input, Output> {
    fn drop(&mut self) {
        // SAFETY: the handle is ours or null, and whatever executes it borrows `self`.
        unsafe { ffi::pool_plan_destroy(self.handle) }
    }
}
