//! Safe code cannot make the library leave a slice: it gets an error, and nothing is written.
use libpool::*;

fn indexed_max() -> Desc {
    Desc {
        indices: Indices::Plane,
        kernel_size: [2, 0, 0],
        stride: [2, 0, 0],
        ..Desc::default()
    }
}

#[track_caller]
fn expect_refusal<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("the call was not refused");
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn short_slices_are_refused_by_every_way_of_running() -> Result<()> {
    // Gaps and padded channels count.
    let view = Layout::Custom {
        strides: vec![0, 0, 3],
        blocks: vec![],
    };
    let input = Tensor::<u8>::new(&[1, 1, 4]).with_layout(view);
    let output = Tensor::<f64>::new(&[1, 1, 2]).with_layout(Layout::Blocked8);
    let plan = Plan::new(&indexed_max(), &input, &output)?;
    for (lengths, cause) in [
        ([9, 16, 16], "input has 9 elements, but needs 10"),
        ([10, 15, 16], "output has 15 elements, but needs 16"),
        ([10, 16, 15], "indices has 15 elements, but needs 16"),
    ] {
        let (x, mut y, mut winners) = (
            vec![1; lengths[0]],
            vec![7.0; lengths[1]],
            vec![7; lengths[2]],
        );
        expect_refusal(
            plan.run(Buffers::new(&x, &mut y).indices_mut(&mut winners)),
            cause,
        );
        expect_refusal(
            plan.parts(Buffers::new(&x, &mut y).indices_mut(&mut winners)),
            cause,
        );
        expect_refusal(
            plan.run_on(
                Buffers::new(&x, &mut y).indices_mut(&mut winners),
                0,
                |_, _| {},
            ),
            cause,
        );
        assert!(y.iter().all(|&value| value == 7.0) && winners.iter().all(|&index| index == 7));
    }
    Ok(())
}

#[test]
fn indices_must_suit_the_plan() -> Result<()> {
    let (whole, pooled) = (Tensor::<u8>::new(&[1, 1, 2]), Tensor::<u8>::new(&[1, 1, 1]));
    let mut y = [7; 2];
    let plan = Plan::new(&indexed_max(), &whole, &pooled)?;
    expect_refusal(
        plan.run(Buffers::new(&[1, 2], &mut y)),
        "indices has 0 elements",
    );
    expect_refusal(
        plan.run(Buffers::new(&[1, 2], &mut y).indices(&[0])),
        "indices_mut",
    );

    let plan = Plan::new(
        &Desc {
            indices: Indices::None,
            ..indexed_max()
        },
        &whole,
        &pooled,
    )?;
    expect_refusal(
        plan.run(Buffers::new(&[1, 2], &mut y).indices(&[0])),
        "indices were passed",
    );

    let plan = Plan::new(
        &Desc {
            operation: Operation::Unpool,
            ..indexed_max()
        },
        &pooled,
        &whole,
    )?;
    expect_refusal(
        plan.run(Buffers::new(&[1], &mut y).indices(&[])),
        "indices has 0 elements, but needs 1",
    );
    expect_refusal(
        plan.run(Buffers::new(&[1], &mut y).indices(&[2])),
        "indices holds 2",
    );
    assert_eq!(y, [7; 2]);
    Ok(())
}

#[test]
fn a_short_forward_input_is_refused() -> Result<()> {
    for reduction in [Reduction::Lp, Reduction::RootMeanSquare] {
        let desc = Desc {
            operation: Operation::Backward,
            reduction,
            power: 2.0,
            indices: Indices::None,
            ..indexed_max()
        };
        let plan = Plan::<f32>::new(&desc, &Tensor::new(&[1, 1, 1]), &Tensor::new(&[1, 1, 2]))?;
        let result = plan.run(Buffers::new(&[1.0], &mut [0.0; 2]).forward_input(&[1.0]));
        expect_refusal(result, "forward_input has 1 elements, but needs 2");
    }
    Ok(())
}

#[test]
fn bad_descriptions_are_refused() {
    let infer = |shape: &[usize], layout| {
        indexed_max().infer_output(&Tensor::<f32>::new(shape).with_layout(layout))
    };
    let custom = |strides: &[usize], blocks| Layout::Custom {
        strides: strides.to_vec(),
        blocks: vec![Block { size: 1, axis: 1 }; blocks],
    };
    expect_refusal(infer(&[1, 2], Layout::Plain), "rank");
    expect_refusal(infer(&[2; 6], Layout::Plain), "input.shape has 6 entries");
    expect_refusal(
        infer(&[1, 1, usize::MAX], Layout::Plain),
        "input.shape is too large",
    );
    expect_refusal(infer(&[1 << 30; 3], Layout::Plain), "too large");
    expect_refusal(
        infer(&[1, 1, 2], custom(&[1, 1], 0)),
        "one stride for each axis",
    );
    expect_refusal(
        infer(&[1, 1, 2], custom(&[1, 1, usize::MAX], 0)),
        "input.strides is too large",
    );
    expect_refusal(
        infer(&[1, 1, 2], custom(&[1, 1, 1], 13)),
        "input.blocks has 13 entries",
    );

    let tensor = Tensor::<u8>::new(&[1, 1, 1]);
    let plan = |desc| Plan::new(&desc, &tensor, &tensor);
    expect_refusal(plan(Desc::default()), "kernel_size[0]");
    expect_refusal(
        plan(Desc {
            thread_count: 1025,
            ..indexed_max()
        }),
        "thread count",
    );
    expect_refusal(
        plan(Desc {
            thread_count: 1 << 32,
            ..indexed_max()
        }),
        "thread count",
    );
    let gradient = Desc {
        operation: Operation::Backward,
        window: Window::Global,
        ..indexed_max()
    };
    assert_eq!(plan(gradient).unwrap_err().kind(), ErrorKind::Unsupported);
}
