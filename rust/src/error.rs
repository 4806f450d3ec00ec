//! Refusals, from the library or from this crate.
use std::fmt;

use crate::ffi;

/// The status of a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A description or a slice is wrong.
    InvalidArgument,
    /// Meaningful, but not offered by this release.
    Unsupported,
    /// A plan could not be allocated.
    OutOfMemory,
    /// A fault of the library.
    Internal,
}

/// Why a call failed. It has written nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What a call that can be refused returns.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The status. The cause is what the error displays.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub fn invalid(message: String) -> Error {
    Error {
        kind: ErrorKind::InvalidArgument,
        message,
    }
}

pub fn check(status: i32) -> Result<()> {
    let kind = match status as u32 {
        ffi::POOL_SUCCESS => return Ok(()),
        ffi::POOL_INVALID_ARGUMENT => ErrorKind::InvalidArgument,
        ffi::POOL_UNSUPPORTED => ErrorKind::Unsupported,
        ffi::POOL_OUT_OF_MEMORY => ErrorKind::OutOfMemory,
        ffi::POOL_INTERNAL_ERROR.. => ErrorKind::Internal,
    };
    // SAFETY: the text lasts until this thread's next failure.
    let message = unsafe { ffi::text(ffi::pool_last_error()) };
    Err(Error { kind, message })
}

pub fn narrow<T: TryFrom<usize>>(value: usize, name: &str) -> Result<T> {
    T::try_from(value).map_err(|_| invalid(format!("{name} is too large: {value}")))
}

/// Pads `values`, of which there must be no more than `LENGTH`, with zeros.
pub fn narrow_all<const LENGTH: usize>(values: &[usize], name: &str) -> Result<[i64; LENGTH]> {
    if values.len() > LENGTH {
        return Err(invalid(format!(
            "{name} has {} entries, but at most {LENGTH} are allowed",
            values.len()
        )));
    }
    let mut result = [0; LENGTH];
    for (slot, &value) in result.iter_mut().zip(values) {
        *slot = narrow(value, name)?;
    }
    Ok(result)
}
