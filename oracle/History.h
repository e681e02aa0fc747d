// Who has accessed each element of a buffer, and what orders two accesses.
//
// Lanes run at once, and so do instances. For two accesses to one element:
//
//   store, barrier, load                       Promised
//   load and then store, by one lane           Promised: an update in place
//   store and then load, by one lane           Likely: one thread, as a rule
//   load, reduce_sum, store by another lane    Likely: the warps meet to sum
//   store, load by another lane                Unordered
//   any two from different instances           Apart

#pragma once

#include "program/Op.h"
#include "program/Type.h"

namespace tilefuzz::oracle {

enum class Order : uint8_t { Promised, Likely, Unordered, Apart };

/// How far one instance has come.
struct Clock {
  int32_t barriers = 0;
  /// Barriers, and ops in which the lanes exchange data.
  int32_t meetings = 0;
};

/// One run of an op that accesses the buffer.
struct Execution {
  int64_t instance = 0;
  Clock clock;
  /// Tells apart shapes that differ in more than extents of 1.
  uint32_t shape = 0;
  program::OpKind kind = program::OpKind::Load;
  bool isLoad = true;
  /// As `program::needsOrder`.
  bool needsOrder = false;
  /// In the `.tile` file, and in the kernel that that was made from.
  int line = 0;
  std::shared_ptr<const program::Origin> origin;
  /// For a plain store, its index among the buffer's.
  size_t store = 0;

  Execution() = default;
  Execution(const program::Op &op, const program::Shape &shape,
            int64_t instance, Clock clock);

  bool isAtomic() const { return program::isAtomic(kind); }
};

/// The latest load of an element, or the latest write, with what is known of
/// the earlier ones that it stands for.
struct [[gnu::packed]] Mark {
  enum Sharing : uint32_t { OneLane, Lanes, Instances };

  /// An index into History::executions. Zero for no access at all.
  uint32_t execution : 30 = 0;
  Sharing sharing : 2 = OneLane;
  uint16_t lane = 0;

  explicit operator bool() const { return execution != 0; }
};

struct Use {
  Mark load, write;
};

struct History {
  std::vector<Execution> executions = {Execution()};
  /// By element. Empty until the first access.
  std::vector<Use> uses;

  const Execution &operator[](Mark mark) const {
    return executions[mark.execution];
  }
  bool isSameLane(Mark earlier, Mark later) const;
  Order orderOf(Mark earlier, Mark later) const;
  /// Makes `earlier` stand for `later` too.
  void merge(Mark &earlier, Mark later) const;
  /// What `other` does to an element that `own` accesses, as in `is also stored
  /// on line 4`.
  std::string describe(Mark other, Mark own) const;
};

} // namespace tilefuzz::oracle
