// Transcendental functions for every argument, NaN and the infinities included. Highway's own are
// defined on finite ranges only.
#pragma once

#include "cpu/kernels/general/vectors.hpp"

POOL_BEGIN_GENERAL_CODE

Floats exp(Floats x);
Floats expm1(Floats x);
Floats log(Floats x);
Floats tanh(Floats x);
// log(1 + exp(x))
Floats softplus(Floats x);
// 1 / (1 + exp(-x))
Floats logistic(Floats x);
// The standard normal distribution's probability of a value below x.
Floats normal_cdf(Floats x);
// factor * std::pow(x, exponent)
Floats pow(Floats x, double exponent, double factor = 1);

POOL_END_GENERAL_CODE
