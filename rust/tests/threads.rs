//! The caller's threads, and parts.
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::thread;

use libpool::*;

/// A plan of several parts, an input, and what libpool's threads make of it.
fn workload() -> Result<(Plan<f32>, Vec<f32>, Vec<f32>)> {
    let desc = Desc {
        reduction: Reduction::Mean,
        kernel_size: [3, 3, 0],
        stride: [2, 2, 0],
        ..Desc::default()
    };
    let tensor = Tensor::new(&[4, 8, 128, 96]);
    let pooled = desc.infer_output(&tensor)?;
    let plan = Plan::new(&desc, &tensor, &pooled)?;
    let input: Vec<f32> = (0..tensor.buffer_len()?)
        .map(|number| (number as f32).sin())
        .collect();
    let mut expected = vec![0.0; pooled.buffer_len()?];
    plan.run(Buffers::new(&input, &mut expected))?;
    Ok((plan, input, expected))
}

#[test]
fn scoped_threads_give_the_same_result() -> Result<()> {
    let (plan, input, expected) = workload()?;
    let mut output = vec![0.0; expected.len()];
    let mut jobs = Vec::new();
    plan.run_on(Buffers::new(&input, &mut output), 3, |count, task| {
        jobs.push(count);
        thread::scope(|scope| {
            for number in 0..count {
                scope.spawn(move || task(number));
            }
        });
    })?;
    assert_eq!(jobs, [plan.part_count().min(3)]);
    assert!(output == expected);
    Ok(())
}

#[test]
fn a_careless_pool_does_no_harm() -> Result<()> {
    let (plan, input, expected) = workload()?;
    let mut output = vec![0.0; expected.len()];
    plan.run_on(Buffers::new(&input, &mut output), 3, |count, task| {
        [1, 1, count, 1 << 40, usize::MAX]
            .into_iter()
            .for_each(task);
    })?;
    assert!(output == expected);
    Ok(())
}

#[test]
fn a_pools_panic_continues_after_the_work() -> Result<()> {
    let (plan, input, expected) = workload()?;
    let mut output = vec![0.0; expected.len()];
    let run = || {
        plan.run_on(Buffers::new(&input, &mut output), 3, |_, _| {
            panic!("no threads")
        })
    };
    let panic = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"no threads"));
    assert!(output == expected);
    Ok(())
}

#[test]
fn parts_run_at_once_in_any_order() -> Result<()> {
    let (plan, input, expected) = workload()?;
    let mut output = vec![0.0; expected.len()];
    let mut parts = plan.parts(Buffers::new(&input, &mut output))?;
    assert!(parts.len() > 1 && parts.len() == plan.part_count());
    let later = parts.split_off(parts.len() / 2);
    thread::scope(|scope| {
        let other = scope.spawn(|| later.into_iter().try_for_each(Part::run));
        parts.into_iter().rev().try_for_each(Part::run)?;
        other.join().unwrap()
    })?;
    assert!(output == expected);
    Ok(())
}

#[test]
fn the_thread_count_is_checked_and_kept() -> Result<()> {
    set_thread_count(2)?;
    assert!(set_thread_count(1025).is_err() && set_thread_count(usize::MAX).is_err());
    assert_eq!(thread_count(), 2);
    set_thread_count(0)
}
