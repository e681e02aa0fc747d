// The rules. Each adds a few ops around one of the given kind and offers what
// they compute, or throws Rejected. Engine.cpp lists them.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator::rules {

using Rule = void(Draft &, OpKind);

// Elementwise.cpp
Rule binary, divide, shift, unary, ofBounded, ofPositive, callLibrary,
    fusedMultiplyAdd, clamp, compare, select, selectInfinity, changeDType,
    reinterpret;

// Shapes.cpp
Rule splat, expand, broadcast, transpose, reduce, argReduce, histogram;

// Shuffles.cpp
Rule reshapeTile, flip, join, split, gather, cutIntoPairs;

// Graphs.cpp
Rule moveFreely, moveInLoop;

// Ladders.cpp
Rule ladder;

// Edges.cpp
Rule applyAtEdges, castInChains;

// Library.cpp
Rule sortRows, randomNumbers, sigmoid, promote;

// Combiners.cpp
Rule combineOne, combineTwo, combineMany, welford, combineWithIndex,
    linearRecurrence, fillForward;

// Sources.cpp
Rule loadTile, loadScalar, loadIndirectly, loadWithoutOther, loadUnderFlag,
    indexAsData, maskAsData, positionAsData, assume;

// Ordered.cpp
Rule throughMemory, fetch;

// Dots.cpp
Rule dot, matmulLoop, persistentMatmul, chainedDots;

// ScaledDots.cpp
Rule scaledDot, scaledMatmulLoop;

// Attention.cpp
Rule attention, attentionBackward;

// Loops.cpp
Rule accumulateLoop, nestedLoops, storeLoop, nest;

// Running.cpp
Rule runningReduction;

// Branches.cpp
Rule branchWithResults, branchWithStores, selectBesideBranch;

// Idioms.cpp
Rule softmax, dequantize, atomic, multiplyThenSum;

} // namespace tilefuzz::generator::rules
