// What a program may output, and whether what a device wrote is among it.

#pragma once

#include "oracle/Evaluator.h"

#include "program/FailureKind.h"
#include <map>

namespace tilefuzz::oracle {

/// Counts elements by their distance from the middle of their allowed interval,
/// over half its width: up to 1/256, 1/128 and so on to 1, and then above it.
using ErrorBins = std::array<int64_t, 10>;

/// How one buffer differs from what is allowed.
struct Mismatch {
  size_t parameter = 0;
  /// The indices of the wrong elements, in increasing order.
  std::vector<int64_t> elements;
  /// The store that should have written the first, if any does.
  program::Location store;
  /// Where that store's lanes write: its tile's shape, and in row-major order
  /// each lane's element, or -1 if it is masked off. Empty without a store.
  program::Shape shape;
  std::vector<int64_t> lanes;
  /// One line: the buffer, how many are wrong, and the first with its observed
  /// and allowed values.
  std::string message;
  program::FailureKind kind = program::FailureKind::Other;
};

/// The allowed contents of every buffer after one launch.
class Prediction {
public:
  /// `program` must verify. Throws InputError past the limit on work.
  Prediction(const program::Program &program, size_t inputSet,
             const Contract &contract, Observer observer = {},
             Reading reading = Reading::Lenient);
  Prediction(Prediction &&) noexcept;
  ~Prediction();

  /// Why and where the program is undefined on these inputs. If it is, the
  /// other queries mean nothing.
  const std::optional<program::Diagnostic> &undefined() const;

  /// As `Evaluator::warnings`.
  const std::vector<program::Diagnostic> &warnings() const;

  /// Of the elements that the launch writes.
  Tightness tightness() const;

  /// The memory before the launch.
  program::Memory inputs() const;

  /// One allowed outcome, with a representative of each written element.
  program::Memory representative() const;

  /// The buffers of `after` that hold something not allowed, which includes any
  /// change to a byte that the program does not write.
  std::vector<Mismatch> compare(const program::Memory &after) const;

  /// Whether the launch writes this element of a buffer.
  bool writes(size_t parameter, int64_t element) const;

  /// Adds the stored floats of `after` to the bins of their dtypes. Left out
  /// are those that may be infinite or NaN, and those with an interval of under
  /// 4 ulps, in which rounding alone can put a value at an end.
  void countErrors(const program::Memory &after,
                   std::map<DType, ErrorBins> &bins) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tilefuzz::oracle
