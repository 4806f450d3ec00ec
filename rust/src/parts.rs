//! Running a plan one part at a time.
use std::marker::PhantomData;

use crate::error::check;
use crate::{ffi, Buffers, Element, Plan, Result};

/// A share of an execution, which any thread may run, once. The slices stay borrowed while it
/// exists:
///
/// ```compile_fail,E0506
/// fn run(plan: &libpool::Plan<f32>, input: &[f32], output: &mut [f32]) {
///     let mut parts = plan.parts(libpool::Buffers::new(input, output)).unwrap();
///     let part = parts.remove(0);
///     output[0] = 1.0;
///     part.run();
/// }
/// ```
#[must_use = "a part does nothing until it is run"]
pub struct Part<'a> {
    plan: *const ffi::pool_plan_t,
    execution: ffi::pool_execution_t,
    number: i64,
    borrows: PhantomData<&'a mut ()>,
}

// SAFETY: no other part has this number, and parts write apart from one another.
unsafe impl Send for Part<'_> {}

impl Part<'_> {
    /// Computes this part on the calling thread.
    pub fn run(self) -> Result<()> {
        // SAFETY: the slices are long enough. They and the plan outlive `self`.
        check(unsafe { ffi::pool_plan_run_part(self.plan, &self.execution, self.number) })
    }
}

impl<Input: Element, Output: Element> Plan<Input, Output> {
    /// How many parts an execution has, from 1 to 1024.
    pub fn part_count(&self) -> usize {
        let mut count = 0;
        // SAFETY: given a plan, the call cannot fail.
        unsafe { ffi::pool_plan_part_count(self.handle, &mut count) };
        count as usize
    }

    /// Splits an execution into parts, which may run at once or in any order. Together they do
    /// what [`Plan::run`] does.
    pub fn parts<'a>(&'a self, buffers: Buffers<'a, Input, Output>) -> Result<Vec<Part<'a>>> {
        let execution = buffers.into_execution(&self.needs)?;
        let part = |number| Part {
            plan: self.handle,
            execution,
            number,
            borrows: PhantomData,
        };
        Ok((0..self.part_count() as i64).map(part).collect())
    }
}
