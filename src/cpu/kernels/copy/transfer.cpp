// The table of transfers for one instruction set.
#include "cpu/kernels/interface/transfer.hpp"

#include "cpu/kernels/copy/transfer_copy.hpp"
#include "cpu/kernels/copy/transfer_transpose.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

struct Functions {
  TransferFunction copy = nullptr;
  TransferFunction transpose = nullptr;
  LayeredFunction copy_layers = nullptr;
};

// What only a cold function calls is compiled for size.
template <auto Function, class... Arguments>
[[gnu::cold]] void call_cold(const Arguments&... arguments) {
  Function(arguments...);
}

template <class From, class To>
constexpr Functions functions() {
  if constexpr (is_usual_pair<From, To> || (std::is_same_v<From, To> && isa != Isa::sse42)) {
    return {copy<From, To>, transpose<From, To>, copy_layers<From, To>};
  } else {
    return {call_cold<copy<From, To>, Transfer>, call_cold<transpose<From, To>, Transfer>,
            call_cold<copy_layers<From, To>, Transfer, Layers>};
  }
}

Functions functions_for(DataType from, DataType to) {
  if (from != to && from != DataType::f32 && to != DataType::f32) return {};
  return visit_type(from == DataType::f32 ? to : from, [&]<class T>(T) -> Functions {
    using Bits =
        std::conditional_t<sizeof(T) == sizeof(float), float, hwy::UnsignedFromSize<sizeof(T)>>;
    if (from == to) return functions<Bits, Bits>();
    if constexpr (sizeof(T) > sizeof(float) || std::is_same_v<T, uint32_t>) {
      return {};
#ifdef POOL_LEAVES_RARE_TO_AVX2
    } else if constexpr (!is_usual<T>) {
      const TransferKernels& other = *transfer_kernels(Isa::avx2);
      return {other.find(from, to, false), other.find(from, to, true),
              other.find_layered(from, to)};
#endif
    } else {
      return from == DataType::f32 ? functions<float, T>() : functions<T, float>();
    }
  });
}

TransferFunction find(DataType from, DataType to, bool transposes) {
  return transposes ? functions_for(from, to).transpose : functions_for(from, to).copy;
}

LayeredFunction find_layered(DataType from, DataType to) {
  return functions_for(from, to).copy_layers;
}

void rescale(const Rescaling& rescaling, float* values, int64_t count) {
  const FullTag<float> d;
  const auto source_zero_point = hn::Set(d, rescaling.source_zero_point);
  const auto source_scale = hn::Set(d, rescaling.source_scale);
  const auto destination_scale = hn::Set(d, rescaling.destination_scale);
  const auto destination_zero_point = hn::Set(d, rescaling.destination_zero_point);
  const bool divides = rescaling.destination_scale != 1;
  const auto apply = [&](auto vector) POOL_INLINE_LAMBDA {
    vector = hn::Mul(hn::Sub(vector, source_zero_point), source_scale);
    return hn::Add(divides ? hn::Div(vector, destination_scale) : vector, destination_zero_point);
  };
  constexpr int lanes = lanes_of<FullTag<float>>;
  for (; count >= lanes; count -= lanes, values += lanes) {
    hn::StoreU(apply(hn::LoadU(d, values)), d, values);
  }
  store_first(apply(load_first(d, values, count)), d, values, count);
}

}  // namespace

extern constinit const TransferKernels transfer_table = {POOL_KERNEL_NAME(reorder), find,
                                                         find_layered, rescale};

POOL_END_VECTOR_CODE
