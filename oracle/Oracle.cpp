// Compares the memory after a launch with the stores that the evaluator saw.

#include "oracle/Oracle.h"

#include "oracle/Buffers.h"
#include "oracle/Format.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

using program::Bytes;

struct Prediction::State {
  Undefinedness undefined;
  std::vector<program::Diagnostic> warnings;
  Buffers buffers;
};

Prediction::Prediction(const program::Program &program, size_t inputSet,
                       const Contract &contract, Observer observer,
                       Reading reading)
    : state(std::make_unique<State>()) {
  Evaluator evaluator(program, inputSet, contract);
  evaluator.observe(std::move(observer));
  state->undefined = evaluator.evaluateProgram(reading);
  state->warnings = evaluator.warnings();
  state->buffers = evaluator.buffers();
}

Prediction::Prediction(Prediction &&) noexcept = default;
Prediction::~Prediction() = default;

const std::optional<program::Diagnostic> &Prediction::undefined() const {
  return state->undefined;
}

const std::vector<program::Diagnostic> &Prediction::warnings() const {
  return state->warnings;
}

Tightness Prediction::tightness() const {
  Tightness tightness;
  for (size_t parameter = 0; parameter < state->buffers.size(); ++parameter)
    for (const auto &store : state->buffers.stores(parameter))
      tightness += store->value.tightness(store->access.mask);
  return tightness;
}

program::Memory Prediction::inputs() const {
  program::Memory memory;
  for (size_t parameter = 0; parameter < state->buffers.size(); ++parameter)
    memory.push_back(state->buffers.initial(parameter));
  return memory;
}

program::Memory Prediction::representative() const {
  program::Memory memory = inputs();
  for (auto [parameter, contents] : llvm::enumerate(memory)) {
    Bytes &bytes = contents;
    for (const auto &store : state->buffers.stores(parameter))
      store->access.forEach([&](int64_t lane, int64_t offset) {
        writeElement(bytes, store->value.type.dtype, offset,
                     store->value.representative(lane));
      });
  }
  return memory;
}

namespace {

struct WrongElement {
  int64_t index;
  /// Null if nothing should have written it.
  std::shared_ptr<const Store> store;
  int64_t lane = 0;
};

} // namespace

/// In increasing order.
static std::vector<WrongElement>
wrongElements(const Buffers &buffers, size_t parameter, const Bytes &after) {
  const Bytes &before = buffers.initial(parameter);
  assert(after.size() == before.size() && "a buffer keeps its size");
  DType dtype = buffers.argument(parameter).type.dtype;
  std::vector<WrongElement> wrong;
  for (const auto &store : buffers.stores(parameter))
    store->access.forEach([&](int64_t lane, int64_t offset) {
      if (!store->value.allows(lane, readElement(after, dtype, offset)))
        wrong.push_back({offset, store, lane});
    });
  int64_t elements = after == before ? 0 : before.size() / byteSize(dtype);
  for (int64_t index = 0; index < elements; ++index)
    if (!buffers.isWritten(parameter, index) &&
        readElement(after, dtype, index) != readElement(before, dtype, index))
      wrong.push_back({index});
  std::ranges::sort(wrong, {}, &WrongElement::index);
  return wrong;
}

static void describe(const Buffers &buffers, const WrongElement &wrong,
                     const Bytes &after, Mismatch &mismatch) {
  size_t parameter = mismatch.parameter;
  DType dtype = buffers.argument(parameter).type.dtype;
  Bits observed = readElement(after, dtype, wrong.index);
  std::string &text = mismatch.message;
  text += fmt::format(
      "[{}] is {}", wrong.index,
      formatElement(dtype == DType::I1 ? DType::I8 : dtype, observed));
  if (!wrong.store) {
    mismatch.kind = program::FailureKind::StrayWrite;
    text += ", but nothing should write it";
    return;
  }
  if (observed == readElement(buffers.initial(parameter), dtype, wrong.index)) {
    mismatch.kind = program::FailureKind::MissingWrite;
    text += " as before the launch";
  }
  text += ", but should be " + wrong.store->value.describe(wrong.lane);
}

std::vector<Mismatch> Prediction::compare(const program::Memory &after) const {
  const Buffers &buffers = state->buffers;
  assert(after.size() == buffers.size() && "each parameter has an entry");
  std::vector<Mismatch> mismatches;
  for (size_t parameter = 0; parameter < buffers.size(); ++parameter) {
    if (!buffers.argument(parameter).type.isPointer())
      continue;
    std::vector<WrongElement> wrong =
        wrongElements(buffers, parameter, after[parameter]);
    if (wrong.empty())
      continue;
    Mismatch &mismatch = mismatches.emplace_back(Mismatch{parameter});
    for (const WrongElement &element : wrong)
      mismatch.elements.push_back(element.index);
    if (const auto &store = wrong.front().store) {
      mismatch.store = store->location;
      mismatch.shape = store->access.shape;
      mismatch.lanes.assign(program::elementCount(mismatch.shape), -1);
      store->access.forEach(
          [&](int64_t lane, int64_t offset) { mismatch.lanes[lane] = offset; });
    }
    mismatch.message =
        fmt::format("{}: {} wrong element{}; ", buffers.nameOf(parameter),
                    wrong.size(), wrong.size() == 1 ? "" : "s");
    describe(buffers, wrong.front(), after[parameter], mismatch);
  }
  return mismatches;
}

bool Prediction::writes(size_t parameter, int64_t element) const {
  return state->buffers.isWritten(parameter, element);
}

/// None if the set is no measure of an error.
static std::optional<size_t> errorBin(const Enclosure &set, DType dtype,
                                      Bits observed) {
  static constexpr size_t over = ErrorBins().size() - 1;
  if (!set.hasInterval() || set.may(Enclosure::NonFinite))
    return std::nullopt;
  double allowed = set.greatest() / 2 - set.least() / 2;
  if (allowed < 2 * Format::of(dtype).ulp(set.magnitude()))
    return std::nullopt;
  double value = decodeFloat(dtype, observed);
  if (!(set.least() <= value && value <= set.greatest()))
    return over;
  double error = std::abs(value - (set.least() + allowed));
  size_t bin = over - 1;
  for (; bin > 0 && error <= allowed / 2; --bin)
    allowed /= 2;
  return bin;
}

void Prediction::countErrors(const program::Memory &after,
                             std::map<DType, ErrorBins> &bins) const {
  for (size_t parameter = 0; parameter < state->buffers.size(); ++parameter)
    for (const auto &store : state->buffers.stores(parameter)) {
      const Tile &value = store->value;
      if (!value.floats || value.isExact())
        continue;
      DType dtype = value.type.dtype;
      store->access.forEach([&](int64_t lane, int64_t offset) {
        if (auto bin = errorBin(value.floats[lane], dtype,
                                readElement(after[parameter], dtype, offset)))
          ++bins[dtype][*bin];
      });
    }
}

} // namespace tilefuzz::oracle
