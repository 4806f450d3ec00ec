//! Whole jobs on arrays.
use libpool::{Absence, Array, ArrayMut, Border, Placement, Statistic, Windows};

#[test]
fn filters_with_a_border_and_a_mask() {
    let windows = Windows {
        statistic: Statistic::Max,
        placement: Placement::Centred,
        border: Border::Wrap,
        ..Windows::new(&[3])
    };
    let (mut maxima, mut absent) = ([0_u8; 5], [false; 5]);
    let absence = Absence {
        fill: Some(99),
        present: Some(Array(&[true, false, false, false, true], &[5])),
        output_mask: Some(ArrayMut(&mut absent, &[5])),
        ..Absence::default()
    };
    windows
        .reduce(
            Array(&[1_u8, 9, 9, 9, 2], &[5]),
            ArrayMut(&mut maxima, &[5]),
            absence,
        )
        .unwrap();
    assert_eq!(maxima, [2, 1, 99, 2, 2]);
    assert_eq!(absent, [false, false, true, false, false]);
}

#[test]
fn refuses_a_slice_that_is_shorter_than_its_shape() {
    let result = Windows::new(&[2]).reduce(
        Array(&[1_u8; 3], &[4]),
        ArrayMut(&mut [0_u8; 2], &[2]),
        Absence::default(),
    );
    assert_eq!(
        result.unwrap_err().to_string(),
        "input has 3 elements, but the shape [4]"
    );
}
