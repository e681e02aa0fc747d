// The single steps from one program to another. Mutator.cpp has their table.
//
// A mutation need not check its work. It may leave a program that does not
// verify or is undefined, and it throws TypeError where it finds no place.

#pragma once

#include "generator/Dice.h"
#include "program/Typing.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::generator {

using namespace program;

struct Site {
  Site(const Program &before, Dice &dice)
      : before(before), graph(before), program(before), dice(dice) {}

  const Program &before;
  /// Of `before`.
  Graph graph;
  /// The copy to change.
  Program program;
  Dice &dice;

  template <typename Range, typename Predicate>
  auto pickIf(const Range &options, Predicate &&fits) {
    auto fitting = llvm::to_vector(llvm::make_filter_range(options, fits));
    if (fitting.empty())
      throw TypeError("the mutation has no place");
    return dice.pickFrom(fitting);
  }

  /// A number of `before` that is data, and no part of an address.
  template <typename Predicate>
  ValueId pickValue(Predicate &&fits) {
    return pickIf(graph.values, [&](ValueId value) {
      return graph.isCounted(value) && before.typeOf(value).isNumber() &&
             fits(before.typeOf(value));
    });
  }

  /// An op of `program`, outside combiners, which must stay associative.
  Op &pickOp(llvm::function_ref<bool(const Op &)> fits);
};

// Ops.cpp
void swapOp(Site &site);
void swapOperands(Site &site);
void rewire(Site &site);
void bypass(Site &site);
void changeConstant(Site &site);
void changeOption(Site &site);
void changeAxis(Site &site);
void changeArity(Site &site);
void makeUniform(Site &site);

// Insertions.cpp
/// The uses of `value` take what `bend` builds from it.
void interpose(Site &site, ValueId value,
               llvm::function_ref<ValueId(Builder &)> bend);
void insertUnary(Site &site);
void insertCasts(Site &site);
void insertMove(Site &site);
void insertWhere(Site &site);
void insertReduction(Site &site);

// Whole.cpp
void changeDType(Site &site);
void changeExtent(Site &site);
void changeLaunch(Site &site);
void changeAdvice(Site &site);
void changeScalar(Site &site);
void changeInputs(Site &site);

// Graft.cpp
/// Computes one of `donor`'s values too, and mixes it into one of the site's.
void graft(Site &site, const Program &donor);

} // namespace tilefuzz::generator
