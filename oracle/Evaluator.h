// Evaluates a program on one input set, op by op if it is still being built.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Reading.h"
#include "oracle/Tile.h"
#include "program/Verifier.h"

#include <functional>

namespace tilefuzz::oracle {

/// One definition of a value: in one instance, on one trip of each loop.
struct Definition {
  /// A loop itself for its counter and carried values, as for its results.
  const program::Op &op;
  program::ValueId value;
  /// Counts through the grid with axis 0 fastest.
  int64_t instance;
};

/// Sees each value as it is defined, and may replace it by one of its type.
/// It does not see the values inside a combiner. Under a lenient reading, it
/// may see a program start over after a store of an undefined lane.
using Observer = std::function<void(const Definition &, Tile &)>;

/// Why and where a program is undefined, if it is.
using Undefinedness = std::optional<program::Diagnostic>;

/// Roughly in elements computed. docs/oracle.md says how work is counted.
inline constexpr int64_t defaultWorkLimit = int64_t(1) << 27;

class Buffers;

/// To build a loop: take a `checkpoint`, `enterLoop`, `evaluate` each op of the
/// body as it is made, `rollBack`, and `evaluate` the finished loop. Each
/// branch of an `if` is built alike, with nothing to enter: its ops then run in
/// every instance, whatever the condition. A combiner is evaluated only with
/// its op.
class Evaluator {
public:
  /// The accesses, stores and work so far. It is cheap to take and to keep.
  struct Checkpoint {
    std::shared_ptr<const Buffers> buffers;
    int64_t work = 0;
  };

  /// `program` must outlive the evaluator, and its grid may not change. Between
  /// calls it may gain and lose values, ops and last parameters, and a buffer
  /// may change its length.
  Evaluator(const program::Program &program, size_t inputSet,
            const Contract &contract, int64_t workLimit = defaultWorkLimit);
  Evaluator(Evaluator &&) noexcept;
  ~Evaluator();

  /// Replaces the observer. An empty one observes nothing.
  void observe(Observer observer);

  /// Runs `op`, its regions included, in every instance. It must be well typed
  /// but need not be in a block yet. The reading is strict. An op that is
  /// undefined, or that throws InputError by passing the limit on work, is
  /// taken back.
  [[nodiscard]] Undefinedness evaluate(const program::Op &op);

  /// Gives the counter and the carried values of a `for` or a `while` their
  /// values for the first trip, even where it makes none. Reads only the kind,
  /// the operands and the region's arguments.
  void enterLoop(const program::Op &loop);

  /// Runs the program's whole body, one instance after another, and keeps no
  /// values. Throws InputError past the limit on work.
  [[nodiscard]] Undefinedness
  evaluateProgram(Reading reading = Reading::Lenient);
  /// The rules that a defined program broke in `evaluateProgram`, with at most
  /// one for each op. Its results hold if the compiler makes nothing of them.
  const std::vector<program::Diagnostic> &warnings() const;

  Checkpoint checkpoint() const;
  /// Takes back the ops evaluated since. Their values may not be used again.
  void rollBack(const Checkpoint &checkpoint);

  int64_t instances() const;
  /// The work counted against the limit so far.
  int64_t work() const;
  /// The latest definition of a parameter or an evaluated value. The reference
  /// lasts until the next call of any other kind.
  const Tile &tile(program::ValueId value, int64_t instance) const;
  /// These two cover all instances.
  Summary summary(program::ValueId value) const;
  Tightness tightness(program::ValueId value) const;

  const Buffers &buffers() const;

private:
  class State;
  std::unique_ptr<State> state;
};

} // namespace tilefuzz::oracle
