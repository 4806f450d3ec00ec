// The tables of each instruction set that do not depend on a reducer.
#include "cpu/kernels/interface/epilogue.hpp"
#include "cpu/kernels/interface/transfer.hpp"

namespace pool {

POOL_DECLARE_IN_EACH_ISA(TransferKernels, transfer_table)

const EpilogueKernels* epilogue_kernels_of(Isa isa) {
  static constexpr const EpilogueKernels* tables[isa_count] = POOL_IN_EACH_ISA(epilogue_table);
  return tables[static_cast<int>(isa)];
}

const TransferKernels* transfer_kernels(Isa isa) {
  static constexpr const TransferKernels* tables[isa_count] = POOL_IN_EACH_ISA(transfer_table);
  return is_available(isa) ? tables[static_cast<int>(isa)] : nullptr;
}

}  // namespace pool
