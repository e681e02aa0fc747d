// What a program may output, and whether what a device wrote is among it.

#pragma once

#include "oracle/Evaluator.h"

namespace tilefuzz::oracle {

/// How one buffer differs from what is allowed.
struct Mismatch {
  size_t parameter = 0;
  /// The indices of the wrong elements, in increasing order.
  std::vector<int64_t> elements;
  /// The store that should have written the first, if any does.
  program::Location store;
  /// One line: the buffer, how many are wrong, and the first with its observed
  /// and allowed values.
  std::string message;
};

/// The allowed contents of every buffer after one launch.
class Prediction {
public:
  /// `program` must verify. Throws InputError past the limit on work.
  Prediction(const program::Program &program, size_t inputSet,
             const Contract &contract, Observer observer = {});
  Prediction(Prediction &&) noexcept;
  ~Prediction();

  /// Why and where the program is undefined on these inputs. If it is, the
  /// other queries mean nothing.
  const std::optional<program::Diagnostic> &undefined() const;

  /// Of the elements that the launch writes.
  Tightness tightness() const;

  /// One allowed outcome, with a representative of each written element.
  program::Memory representative() const;

  /// The buffers of `after` that hold something not allowed, which includes any
  /// change to a byte that the program does not write.
  std::vector<Mismatch> compare(const program::Memory &after) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tilefuzz::oracle
