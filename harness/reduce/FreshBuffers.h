// Loads from and stores to new buffers, through the plainest addresses.

#pragma once

#include "harness/reduce/Reducer.h"
#include "program/Builder.h"

namespace tilefuzz::harness::minimizer {

/// Gives each moment at which some code runs a slot of its own in a buffer, so
/// that instances and trips neither race nor have to share one value.
class Slots {
public:
  /// One slot for all moments.
  Slots() = default;
  /// For code that is inside the loops with these counters.
  Slots(const Subject &subject, const Values &counters);

  int64_t count() const;
  int64_t slotOf(const Moment &moment) const;
  /// Lets moments share a slot as far as `samples` are the same at them.
  void shareAmongEqual(llvm::ArrayRef<Sample> samples);
  /// Moves `buffer` to the current slot, where each is `elements` long.
  ValueId locate(Builder &builder, ValueId buffer, int64_t elements) const;

private:
  /// One coordinate of a moment, and the values that it takes.
  struct Dimension {
    size_t coordinate;
    /// Absent for an axis of the grid.
    std::optional<ValueId> counter;
    int64_t first, step, count;
  };
  std::vector<Dimension> dimensions;
};

/// The address of a row-major tile of `type` in the current slot of a new
/// buffer: pointers, or a block pointer or a descriptor if `type` is one.
ValueId freshAddress(Program &program, Builder &builder, const Type &type,
                     const Recipe &recipe, const Slots &slots);

/// Small whole numbers, which differ from one `seed` to the next.
Recipe smallNumbers(DType dtype, uint64_t seed);

/// The literals that make a load give what the oracle computed for `value`.
struct Recording {
  Recording(const Subject &subject, ValueId value);
  Slots slots;
  Recipe recipe;
};

/// Replaces a number by a load from a new buffer.
void replaceByLoad(Program &program, ValueId value, const Recipe &recipe,
                   const Slots &slots = {});

/// Replaces a number of `subject`, in a copy of it, by a load of its recording.
void replaceByLoad(const Subject &subject, Program &program, ValueId value);

/// Stores a number of `subject`, in a copy of it, whenever it is defined.
void addStoreOf(const Subject &subject, Program &program, ValueId value);

} // namespace tilefuzz::harness::minimizer
