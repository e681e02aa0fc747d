// `mma.sync`: a matrix product by one warp, all in registers.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/Fragments.h"

namespace tilefuzz::emulator {
namespace {

/// The dense shapes of sm_80 and later.
bool hasShape(Type input, Shape shape) {
  if (shape.n != 8 || shape.k > 32)
    return false;
  // The depth that fills one register of B in each lane.
  unsigned unit = input.isWide() ? 4 : 128 / input.bits;
  if (shape.m == 8)
    return shape.k == unit && (input.isWide() || !input.isFloat());
  if (shape.m != 16)
    return false;
  return shape.k == unit || shape.k == 2 * unit ||
         (input.isWide() && shape.k == 4 * unit);
}

} // namespace

void decodeMma(Decoder &d) {
  Shape shape = takeShape(d);
  d.require("row");
  d.require("col");
  Type resultType = d.anyType();
  TensorCore core{TensorCore::Instruction::Mma, d.arch, d.anyType(),
                  d.anyType(), d.anyType()};
  core.saturates = !core.a.isFloat() && d.take("satfinite");
  if (core.a.isWide())
    d.take("rn");
  d.check(core.exists() && resultType == core.accumulator &&
          hasShape(core.a, shape));

  using enum Fragment::Role;
  Fragment sums{Accumulator, resultType, shape.m, shape.n};
  Fragment result = sums.asResult(d);
  Fragment a = Fragment{A, core.a, shape.m, shape.k}.asSource(d);
  Fragment b = Fragment{B, core.b, shape.k, shape.n}.asSource(d);
  Fragment c = sums.asSource(d);
  emitForWarp(d, [=](Warp &warp) {
    Matrix sum = c.gather(warp);
    core.multiplyAdd(a.gather(warp), b.gather(warp), sum);
    result.scatter(warp, sum);
  });
}

} // namespace tilefuzz::emulator
