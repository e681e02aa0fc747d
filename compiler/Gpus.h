// What the compiler may use on each GPU architecture.

#pragma once

#include <cstdint>

namespace tilefuzz::compiler {

/// The widest `mma.sync` for one type of operand. All have eight columns.
struct MmaForm {
  /// Zero if there is none.
  unsigned rows = 0;
  /// What it takes of each row of A.
  unsigned depthBytes = 0;

  explicit operator bool() const { return rows != 0; }
};

struct Gpu {
  /// 90 for sm_90.
  int arch;
  /// The first version of PTX that can name it: 78 for 7.8.
  int ptx;
  /// The most shared memory for one block.
  int sharedKiB;
  MmaForm f16, bf16, tf32, i8, fp8;
  bool hasLdmatrix = false;
  bool hasAsyncCopy = false;
  bool convertsBf16 = false;
  bool convertsFp8 = false;

  int32_t sharedBytes() const { return 1024 * sharedKiB; }
};

inline constexpr int oldestArch = 70;
/// The first version of PTX whose `mma.sync` takes fp8.
inline constexpr int fp8MmaPtx = 84;
/// Enough to name each architecture of the table.
inline constexpr int newestPtx = 90;

/// The row of `arch`, which is at least `oldestArch`. One that the table lacks
/// has the row before it.
const Gpu &gpuOf(int arch);

/// The `.target` and the `.version` of a PTX file.
struct PtxTarget {
  int arch;
  int version;
};

/// For a ptxas that reads PTX up to `ptxVersion`: the architecture itself, or
/// else the newest before it that such PTX can name, whose code it runs too.
PtxTarget ptxTargetFor(int arch, int ptxVersion);

} // namespace tilefuzz::compiler
