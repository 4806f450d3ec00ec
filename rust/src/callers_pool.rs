//! Running a plan on the caller's threads.
use std::any::Any;
use std::ffi::c_void;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

use crate::error::{check, narrow};
use crate::{ffi, Buffers, Element, Plan, Result};

struct Pool<RunTasks> {
    run_tasks: RunTasks,
    panic: Option<Box<dyn Any + Send>>,
}

struct Job {
    task: ffi::Task,
    context: *mut c_void,
}

// SAFETY: tasks may be called from any threads at once.
unsafe impl Sync for Job {}

impl Job {
    fn run(&self, number: usize) {
        // SAFETY: the library ignores a number that is out of range or has been called already.
        unsafe { (self.task)(self.context, number as i64) }
    }
}

unsafe extern "C" fn run_job<RunTasks: FnMut(usize, &(dyn Fn(usize) + Sync))>(
    pool: *mut c_void,
    count: i64,
    task: ffi::Task,
    context: *mut c_void,
) {
    // SAFETY: `run_on` passed this, and the library brings its jobs in turn, on the calling thread.
    let pool = unsafe { &mut *pool.cast::<Pool<RunTasks>>() };
    let job = Job { task, context };
    if pool.panic.is_none() {
        // The task is only lent, so no call can outlast this one.
        let run = || (pool.run_tasks)(count as usize, &|number| job.run(number));
        pool.panic = catch_unwind(AssertUnwindSafe(run)).err();
    }
}

impl<Input: Element, Output: Element> Plan<Input, Output> {
    /// Computes on your threads. `run_tasks(count, task)` should call `task(n)` for each `n` below
    /// `count`, which is at most `thread_count`; 0 keeps the plan's or the process's count.
    ///
    /// The calling thread runs any task that is left out. If `run_tasks` panics, it does so first,
    /// and then the panic continues.
    pub fn run_on<RunTasks: FnMut(usize, &(dyn Fn(usize) + Sync))>(
        &self,
        buffers: Buffers<'_, Input, Output>,
        thread_count: usize,
        run_tasks: RunTasks,
    ) -> Result<()> {
        let mut pool = Pool {
            run_tasks,
            panic: None,
        };
        let execution = ffi::pool_execution_t {
            thread_count: narrow(thread_count, "the thread count")?,
            run_tasks: Some(run_job::<RunTasks>),
            pool: std::ptr::from_mut(&mut pool).cast(),
            ..buffers.into_execution(&self.needs)?
        };
        // SAFETY: the slices are long enough. They and `pool` are borrowed until this returns.
        let result = check(unsafe { ffi::pool_plan_run(self.handle, &execution) });
        pool.panic.map_or(result, |panic| resume_unwind(panic))
    }
}
