// The table of the tile language's reducers.
//
// Principles
//
// - A test is a compile, and costs a thousand times what making a candidate
//   does. So the number of tests is what to keep low, and no test is spent on a
//   candidate that is invalid, undefined, no smaller, or already seen.
// - Reducers only propose. The engine checks what they make, so a reducer can
//   be short and hopeful, and a wrong guess cannot give a wrong result.
// - A cut keeps the values where it can. What it removes is replaced by a load
//   of what the oracle computed, so a failure that needs particular data
//   survives, and a cut that loses the failure need not be tried on other data.
// - An edit that lost the failure is tried again only once the program has
//   fewer ops than it had then.
//
// Order
//
// Each group makes the next one cheaper. One input set and one instance give
// each value one tile. The cuts across the graph then remove most ops in a
// number of tests that is logarithmic in the size. Only the few ops left get a
// test each. Shapes and dtypes follow, since fewer ops tie fewer of them
// together. Data is last, when there is least of it.

#include "harness/reduce/Minimizer.h"

#include "harness/reduce/Reducer.h"

namespace tilefuzz::harness {
namespace {

using namespace minimizer;

constexpr auto reducers = std::to_array<NamedReducer>({
    // Keeps one input set.
    {"input-set", keepOneInputSet},
    // Removes dead code, folds index arithmetic and merges duplicate ops.
    {"clean-up", cleanUp},
    // Keeps one instance, or fewer along an axis.
    {"grid", shrinkGrid},
    // Removes all advice, or all of one kind.
    {"drop-advice-kinds", dropKindsOfAdvice},

    // Keeps half of the stores, or all but one.
    {"drop-stores", dropStores},
    // Bisects for the first value that is enough to store.
    {"store-earlier", storeIntermediates},
    // Keeps the ops nearest to the stores, and loads their operands.
    {"slice", sliceBelowStores},
    // Replaces a loop by its first or its last trip, or a `while` by none.
    {"inline-loop", inlineLoops},
    // Replaces an `if` by one of its branches.
    {"inline-branch", inlineBranches},
    // Removes all hints, or one.
    {"drop-hints", dropHints},
    {"drop-barriers", dropBarriersAndAssumptions},

    // Replaces a value by a load.
    {"load", loadValues},
    // Replaces a value by an earlier one of its type.
    {"bypass", bypassOps},
    // Gives a loop's body the initial value on every trip.
    {"drop-carry", dropCarries},
    // Replaces a loop by its first two trips.
    {"unroll-loop", unrollLoops},
    // Makes a combiner a plain sum, and drops one tile of a pair.
    {"combiner", simplifyCombiners},
    // Replaces an atomic by a store.
    {"plain-store", storeForAtomics},
    // Drops masks, `other` and optional attributes.
    {"drop-options", dropOptions},
    // Removes one piece of advice.
    {"drop-advice", dropAdvice},
    // Gives an access a contiguous buffer of its own.
    {"plain-address", usePlainAddresses},
    // Makes a loop run once or twice.
    {"shorten-loop", shortenLoops},
    // Replaces a value or a scalar parameter by a constant.
    {"constant", useConstants},

    // Fewer warps come first, since they fill smaller tiles.
    {"launch", simplifyLaunch},
    // Shrinks the axes that typing ties together.
    {"extents", shrinkExtents},
    // Removes tied axes of extent 1.
    {"rank", dropAxes},
    // Turns the values that typing ties together into f32, f16, i32 or u32.
    {"dtypes", simplifyDTypes},

    // Cuts buffers to what is accessed.
    {"buffers", trimBuffers},
    // Replaces a recipe by a shorter one.
    {"recipes", simplifyRecipes},
});

} // namespace

Minimized minimize(const Program &failing, const Predicate &stillFails,
                   const MinimizeOptions &options) {
  return minimizeBy(reducers, failing, stillFails, options);
}

} // namespace tilefuzz::harness
