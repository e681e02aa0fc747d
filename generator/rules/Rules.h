// The rules. Each adds a few ops around one of the given kind and offers what
// they compute, or throws Rejected. Engine.cpp lists them.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator::rules {

using Rule = void(Draft &, OpKind);

// Elementwise.cpp
Rule binary, divide, negate, exponential, ofPositive, compare, select,
    selectInfinity, changeDType;

// Shapes.cpp
Rule splat, expand, broadcast, transpose, reduce;

// Sources.cpp
Rule loadTile, loadScalar, loadWithoutOther, indexAsData, maskAsData,
    positionAsData;

// Dots.cpp
Rule dot, matmulLoop, chainedDots, attention;

// Loops.cpp
Rule accumulateLoop, storeLoop, runningReduction;

// Idioms.cpp
Rule softmax, multiplyThenSum;

} // namespace tilefuzz::generator::rules
