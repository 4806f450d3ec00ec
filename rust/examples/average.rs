//! A moving average: `cargo run --example average`.
use libpool::{Buffers, Desc, Plan, Reduction, Tensor};

fn moving_average(samples: &[f32], width: usize) -> libpool::Result<Vec<f32>> {
    let desc = Desc {
        reduction: Reduction::Mean,
        kernel_size: [width, 0, 0],
        stride: [1, 0, 0],
        ..Desc::default()
    };
    let input = Tensor::new(&[1, 1, samples.len()]);
    let output = desc.infer_output(&input)?;
    let mut averages = vec![0.0; output.buffer_len()?];
    Plan::new(&desc, &input, &output)?.run(Buffers::new(samples, &mut averages))?;
    Ok(averages)
}

fn main() -> libpool::Result<()> {
    let averages = moving_average(&[1.0, 2.0, 4.0, 8.0], 2)?;
    println!("{averages:?}");
    assert_eq!(averages, [1.5, 3.0, 6.0]);
    println!("{}", moving_average(&[1.0], 2).unwrap_err());
    Ok(())
}
