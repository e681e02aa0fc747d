// Products of a float zero and an undefined lane.
//
// Kernels load a weight with no `other`, and count on the zeros of its partner
// to hide the lanes that were masked off. That holds unless such a lane is
// infinite or NaN.

#pragma once

#include "oracle/Tile.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

/// For the float operands of a `mul` or a `dot`, makes zeros of the undefined
/// lanes that are multiplied only by zeros. Tells whether there were any.
bool hideBehindZeros(program::OpKind kind, Tile &left, Tile &right);

} // namespace tilefuzz::oracle
