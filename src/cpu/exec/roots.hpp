// The roots of a norm, including those whose powers leave the range of the working type.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// Runs a tile's pipeline again, into scratch, on the context's present reducer and constants.
class Rerun {
 public:
  virtual void* sum_powers() = 0;

 protected:
  ~Rerun() = default;
};

// Turns sums of powers into roots, in place. The range flags are those that summing raised.
void take_roots(TileContext& context, const Box& tile, void* sums, Rerun& rerun);

}  // namespace pool
