//! Each type, layout, option and operation reaches the library.
use std::fmt::Debug;

use libpool::*;

fn pairs() -> Desc {
    Desc {
        kernel_size: [2, 0, 0],
        stride: [2, 0, 0],
        ..Desc::default()
    }
}

fn pool<T: Element, U: Element + Default>(desc: Desc, input: Tensor<T>, values: &[T]) -> Vec<U> {
    let output = desc.infer_output(&input).unwrap().with_type();
    let mut results = vec![U::default(); output.buffer_len().unwrap()];
    let plan = Plan::new(&desc, &input, &output).unwrap();
    plan.run(Buffers::new(values, &mut results)).unwrap();
    results
}

fn pool_row<T: Element, U: Element + Default>(desc: Desc, values: &[T]) -> Vec<U> {
    pool(desc, Tensor::new(&[1, 1, values.len()]), values)
}

fn expect_number<T: Element + Default + PartialEq + Debug>(element: T, number: f64) {
    assert_eq!(pool_row::<T, f64>(pairs(), &[element; 4]), [number; 2]);
    assert_eq!(pool_row::<f64, T>(pairs(), &[number; 4]), [element; 2]);
}

#[test]
fn every_element_type_has_its_own_meaning() {
    expect_number(-1.5_f32, -1.5);
    expect_number(0.1_f64, 0.1);
    expect_number(F16(0x3e00), 1.5);
    expect_number(Bf16(0x3fc0), 1.5);
    expect_number(F8E5M2(0x3e), 1.5);
    expect_number(F8E4M3(0x3c), 1.5);
    expect_number(-3_i8, -3.0);
    expect_number(-300_i16, -300.0);
    expect_number(-70_000_i32, -7e4);
    expect_number(-5_000_000_000_i64, -5e9);
    expect_number(200_u8, 200.0);
    expect_number(60_000_u16, 6e4);
    expect_number(4_000_000_000_u32, 4e9);
    expect_number(10_000_000_000_000_000_000_u64, 1e19);
    expect_number(true, 1.0);
    let saturated: Vec<bool> = pool_row(pairs(), &[200_u8, 0]);
    assert_eq!(u8::from(saturated[0]), 1);
}

#[test]
fn every_option_changes_the_result() {
    let mean = Desc {
        reduction: Reduction::Mean,
        ..pairs()
    };
    let expect = |desc, expected: &[f32]| {
        assert_eq!(
            pool_row::<f32, f32>(desc, &[2.0, 4.0, 9.0]),
            expected,
            "{desc:?}"
        )
    };
    let ceil = Desc {
        rounding: Rounding::Ceil,
        ..mean
    };
    expect(mean, &[3.0]);
    expect(ceil, &[3.0, 9.0]);
    expect(
        Desc {
            convention: Convention::OneDnn,
            ..ceil
        },
        &[3.0, 4.5],
    );
    expect(
        Desc {
            divisor: Divisor::WholeKernel,
            ..ceil
        },
        &[3.0, 4.5],
    );
    expect(
        Desc {
            divisor_override: -6,
            ..mean
        },
        &[-1.0],
    );
    expect(
        Desc {
            dilation: [2, 0, 0],
            ..mean
        },
        &[5.5],
    );
    expect(
        Desc {
            padding_before: [1, 0, 0],
            ..mean
        },
        &[1.0, 6.5],
    );
    expect(
        Desc {
            padding_after: [1, 0, 0],
            ..mean
        },
        &[3.0, 4.5],
    );
    expect(
        Desc {
            padding: Padding::SameLower,
            ..mean
        },
        &[2.0, 6.5],
    );
    expect(
        Desc {
            window: Window::Adaptive,
            output_size: [2, 0, 0],
            ..mean
        },
        &[3.0, 6.5],
    );
    expect(
        Desc {
            reduction: Reduction::Lp,
            power: 1.0,
            scales_to_whole_kernel: true,
            ..ceil
        },
        &[6.0, 18.0],
    );
    let skipping = Desc {
        nan_rule: NanRule::SkipInSumsToo,
        ..mean
    };
    assert_eq!(pool_row::<f32, f32>(skipping, &[f32::NAN, 4.0]), [4.0]);
    let away = Desc {
        ties: Ties::AwayFromZero,
        ..mean
    };
    assert_eq!(pool_row::<u8, u8>(away, &[2, 3]), [3]);
}

#[test]
fn layouts_and_quantization() {
    let values: Vec<u8> = (0..32).collect();
    let expect = |layout, expected: &[u8]| {
        let input = Tensor::new(&[1, 2, 2]).with_layout(layout);
        assert_eq!(pool::<u8, u8>(pairs(), input, &values), expected);
    };
    expect(Layout::Plain, &[1, 3]);
    expect(Layout::ChannelsLast, &[2, 3]);
    expect(Layout::Blocked8, &[8, 9, 0, 0, 0, 0, 0, 0]);
    expect(Layout::Blocked16, &[&[16, 17], &[0; 14][..]].concat());
    expect(
        Layout::Custom {
            strides: vec![0, 10, 3],
            blocks: vec![],
        },
        &[3, 13],
    );
    expect(
        Layout::Custom {
            strides: vec![6, 6, 3],
            blocks: vec![Block { size: 3, axis: 1 }],
        },
        &[3, 4, 0],
    );
    let quantized = Tensor::new(&[1, 1, 2]).with_quantization(0.5, 10);
    assert_eq!(pool::<u8, f32>(pairs(), quantized, &[1, 13]), [1.5]);
}

#[test]
fn indices_serve_gradients_and_unpooling() -> Result<()> {
    let desc = Desc {
        indices: Indices::Plane,
        ..pairs()
    };
    let (whole, pooled) = (Tensor::<f32>::new(&[1, 1, 4]), Tensor::new(&[1, 1, 2]));
    let (mut maxima, mut indices) = ([0.0_f32; 2], [0; 2]);
    let plan = Plan::new(&desc, &whole, &pooled)?;
    plan.run(Buffers::new(&[1.0, 5.0, 7.0, 2.0], &mut maxima).indices_mut(&mut indices))?;
    assert!(plan.kernel_name().starts_with("libpool:"));
    for operation in [Operation::Backward, Operation::Unpool] {
        let mut spread = [9.0; 5];
        Plan::new(&Desc { operation, ..desc }, &pooled, &whole)?
            .run(Buffers::new(&maxima, &mut spread).indices(&indices))?;
        assert_eq!(spread, [0.0, 5.0, 7.0, 0.0, 9.0]);
    }
    Ok(())
}

#[test]
fn the_gradient_of_a_norm_reads_the_forward_input() -> Result<()> {
    let desc = Desc {
        operation: Operation::Backward,
        reduction: Reduction::Lp,
        power: 2.0,
        ..pairs()
    };
    let plan = Plan::<f32>::new(&desc, &Tensor::new(&[1, 1, 1]), &Tensor::new(&[1, 1, 2]))?;
    let mut gradient = [0.0; 2];
    plan.run(Buffers::new(&[5.0], &mut gradient).forward_input(&[3.0, -4.0]))?;
    assert_eq!(gradient, [3.0, -4.0]);
    Ok(())
}

#[test]
fn empty_tensors_take_empty_slices() {
    assert_eq!(pool::<f32, f32>(pairs(), Tensor::new(&[0, 1, 2]), &[]), []);
}
