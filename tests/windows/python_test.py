"""The package finds its DLL, pools on threads with vector kernels, and reports errors."""

import sys
import unittest

import numpy as np

import libpool


class OnWindows(unittest.TestCase):
    image = np.random.default_rng(1).random((1, 32, 128, 128), np.float32)

    def test_pools_with_vectors_on_threads(self):
        self.assertEqual(sys.platform, "win32")
        self.assertIn(":avx2:", libpool.kernel_name(self.image, "max", kernel_size=2))
        libpool.set_num_threads(2)
        expected = self.image.reshape(1, 32, 64, 2, 64, 2).max(axis=(3, 5))
        np.testing.assert_array_equal(libpool.max_pool(self.image, 2), expected)

    def test_raises_the_librarys_refusal(self):
        with self.assertRaisesRegex(ValueError, "kernel"):
            libpool.max_pool(self.image, 200)


unittest.main()
