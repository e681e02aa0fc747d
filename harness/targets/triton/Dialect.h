// What one Triton accepts, so far as it changes the text that is printed.

#pragma once

#include "harness/emit/Legalize.h"
#include "harness/run/Architecture.h"

namespace tilefuzz::harness::triton {

/// Where a program enters Triton.
enum class Route : uint8_t {
  /// A `@triton.jit` kernel.
  Python,
  /// Triton IR, below the Python front end.
  Ir,
};

/// Probes.h finds these out. The defaults are those of release 3.6.
struct Dialect {
  /// Otherwise they become masked pointers.
  bool blockPointers = true;
  /// Tensor descriptors made in the kernel. Otherwise the same.
  bool descriptors = true;
  /// `tl.flip` takes any axis. Otherwise halves are swapped.
  bool flip = true;
  /// The options of `tl.range`. Those that it lacks are dropped.
  bool loopStages = true;
  bool loopUnroll = true;
  bool loopFlatten = true;
  bool loopSpecialize = true;
  /// The front end has all that advice can ask for. Otherwise none is taken.
  bool advice = true;
  /// It has `tl.atomic_load`, `tl.atomic_store` and `tl.atomic_poll`.
  bool atomicAccess = false;
  /// `tl.full` makes scalars, and tiles of every dtype.
  bool fullOfAnyType = true;
  /// `tl.dot` takes an accumulator.
  bool dotAccumulator = true;
  /// `tl.dot` takes `input_precision`, and not only `allow_tf32`.
  bool inputPrecision = true;
  /// `tl.where` chooses between fp8 values.
  bool fp8Where = true;
  /// The IR has `arith.negf` on tiles. Otherwise it is a product with -1.
  bool negf = false;
  /// `tt.fp_to_fp` takes scalars, and not only tiles.
  bool scalarFpToFp = true;
  /// The IR calls e4m3 `f8E4M3FN`, and not `f8E4M3FNUZ`.
  bool standardE4M3 = true;
  /// `tt.reshape` keeps the order without being told to.
  bool orderedReshape = true;
  /// The IR writes `tensordesc<tensor<8xf32>>`, and not `tensordesc<8xf32>`.
  bool descriptorOfTensor = true;
  /// The IR has `#tt.cache_policy`, and not a clause for each of its fields.
  bool cachePolicy = false;
};

inline emit::Repertoire repertoireOf(Route route, const Dialect &dialect) {
  using Roundings = emit::Repertoire::Roundings;
  bool isPython = route == Route::Python;
  return {.blockPointers = dialect.blockPointers,
          .descriptors = dialect.descriptors,
          .flip = isPython && dialect.flip,
          .argReduce = isPython,
          .standardLibrary = isPython,
          .floatNeg = isPython || dialect.negf,
          .scalarJoin = isPython,
          .negativeSteps = isPython,
          .loopStages = dialect.loopStages,
          .loopUnroll = dialect.loopUnroll,
          .loopFlatten = dialect.loopFlatten,
          .loopSpecialize = dialect.loopSpecialize,
          .advice = dialect.advice,
          .roundings = isPython ? Roundings::Narrowing : Roundings::All,
          .sameWidthCasts = isPython};
}

} // namespace tilefuzz::harness::triton
