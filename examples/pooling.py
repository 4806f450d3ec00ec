"""Pooling, unpooling and a gradient from Python."""

import numpy as np

import libpool

image = np.arange(1, 17, dtype=np.float32).reshape(1, 1, 4, 4)

maxima, indices = libpool.max_pool(image, 2, return_indices=True)
print(maxima, libpool.max_unpool(maxima, indices, 2), sep="\n")
assert maxima.ravel().tolist() == [6, 8, 14, 16]

gradient = libpool.avg_pool_backward(np.ones_like(maxima), image.shape, 2)
assert (gradient == 0.25).all()

# A mean leaves "same" padding out of its divisor.
means = libpool.avg_pool(image, 2, stride=1, padding="same")
print(means)
assert means[0, 0, 3, 3] == 16
