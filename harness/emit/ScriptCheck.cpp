// Spells the oracle's sets in the plainest form that still shows the failure.

#include "harness/emit/ScriptCheck.h"

#include "oracle/Buffers.h"
#include "oracle/Oracle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::harness::emit {

using namespace program;
using oracle::Enclosure;

namespace {

/// Bounds take some forty characters an element.
constexpr size_t mostBounds = 256;

struct Suspect {
  size_t inputSet = 0;
  std::optional<oracle::Mismatch> mismatch;
};

Suspect findSuspect(const Charge &charge) {
  size_t sets = charge.program.inputSets();
  for (size_t set = 0; set < std::min(sets, charge.outputs.size()); ++set) {
    if (charge.outputs[set].empty())
      continue;
    oracle::Prediction prediction(charge.program, set, charge.contract);
    if (auto wrong = prediction.compare(charge.outputs[set]); !wrong.empty())
      return {set, std::move(wrong.front())};
  }
  // A device stops at the launch that fails.
  return {charge.outputs.size() < sets ? charge.outputs.size() : 0};
}

/// What each element of one buffer may hold after the launch.
class Allowed {
public:
  Allowed(const oracle::Buffers &buffers, size_t parameter)
      : dtype(buffers.argument(parameter).type.dtype),
        example(buffers.initial(parameter)) {
    for (int64_t index = 0; index < size(); ++index) {
      Bits bits = readElement(example, dtype, index);
      if (isFloat(dtype))
        floats.push_back(Enclosure::exactly(decodeFloat(dtype, bits)));
      else
        integers.push_back(oracle::Range::exactly(
            dtype == DType::I1 ? int64_t(bits) : decodeInteger(dtype, bits)));
    }
    for (const auto &store : buffers.stores(parameter))
      store->access.forEach([&](int64_t lane, int64_t index) {
        writeElement(example, dtype, index, store->value.representative(lane));
        if (isFloat(dtype))
          floats[index] = store->value.floats[lane];
        else
          integers[index] = store->value.integers[lane];
      });
  }

  const DType dtype;
  /// One allowed outcome.
  Bytes example;

  int64_t size() const { return example.size() / byteSize(dtype); }

  bool isEitherZero(int64_t index) const {
    return isFloat(dtype) && floats[index] == Enclosure::only(Enclosure::Zeros);
  }
  bool isExact(int64_t index) const {
    return isFloat(dtype) ? floats[index].isExact() : integers[index].isExact();
  }

  /// A Python list of intervals, and of single values as `repr` spells them.
  std::string print(int64_t index) const {
    if (isInteger(dtype))
      return fmt::format("[({}, {})]", integers[index].least(dtype),
                         integers[index].greatest(dtype));
    const Enclosure &set = floats[index];
    std::vector<std::string> parts;
    if (set.hasInterval())
      parts.push_back(
          fmt::format("({}, {})", printFloat(set.low), printFloat(set.high)));
    for (auto [flag, text] : {std::pair{Enclosure::NaN, "nan"},
                              {Enclosure::PlusInfinity, "inf"},
                              {Enclosure::MinusInfinity, "-inf"},
                              {Enclosure::PlusZero, "0.0"},
                              {Enclosure::MinusZero, "-0.0"}})
      if (set.may(flag))
        parts.push_back(fmt::format("\"{}\"", text));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }

private:
  std::vector<Enclosure> floats;
  std::vector<oracle::Range> integers;
};

/// Defines `expected`, and `wrong` as a list of its keys.
std::string printComparison(const Allowed &allowed,
                            std::vector<int64_t> suspects, bool needsSignOfZero,
                            Library library) {
  auto all = llvm::seq(allowed.size());
  auto isExact = [&](int64_t index) { return allowed.isExact(index); };
  auto isOneNumber = [&](int64_t index) {
    return allowed.isExact(index) || allowed.isEitherZero(index);
  };
  bool isSigned = llvm::all_of(all, isExact);
  if (isSigned || (!needsSignOfZero && llvm::all_of(all, isOneNumber)))
    return fmt::format(
        "expected = {}\n"
        "wrong = [i for i, (x, y) in enumerate(zip(observed, expected)) if "
        "{}]\n",
        printNumbers(allowed.dtype,
                     printTensor(allowed.dtype, allowed.example,
                                 /*keepsNaNs=*/false, library),
                     library),
        isInteger(allowed.dtype) ? "x != y"
        : isSigned               ? "repr(x) != repr(y)"
                                 : "x != y and (x == x or y == y)");

  if (suspects.empty() || all.size() <= mostBounds)
    suspects.assign(all.begin(), all.end());
  else
    suspects.resize(std::min(suspects.size(), mostBounds));
  std::vector<std::string> entries;
  entries.reserve(suspects.size());
  for (int64_t index : suspects)
    entries.push_back(fmt::format("{}: {}", index, allowed.print(index)));
  return fmt::format(
      "# By index, the intervals and values that any correct rounding gives.\n"
      "expected = {{{}}}\n"
      "fits = lambda x, y: repr(x) == y if isinstance(y, str) else "
      "y[0] <= x <= y[1]\n"
      "wrong = [i for i in expected if "
      "not any(fits(observed[i], y) for y in expected[i])]\n",
      fmt::join(entries, ", "));
}

std::optional<size_t> firstWritten(const oracle::Buffers &buffers) {
  for (size_t parameter = 0; parameter < buffers.size(); ++parameter)
    if (!buffers.stores(parameter).empty())
      return parameter;
  return std::nullopt;
}

} // namespace

ScriptCheck printCheck(const Charge &charge, Library library) {
  auto [inputSet, mismatch] = findSuspect(charge);
  oracle::Evaluator evaluator(charge.program, inputSet, charge.contract);
  bool isDefined = !evaluator.evaluateProgram();
  std::optional<size_t> parameter =
      mismatch ? mismatch->parameter : firstWritten(evaluator.buffers());
  if (!isDefined || !parameter)
    return {inputSet, library == Library::Torch
                          ? "torch.cuda.synchronize()\n"
                          : "jax.block_until_ready(args)\n"};

  Allowed allowed(evaluator.buffers(), *parameter);
  std::vector<int64_t> suspects;
  if (mismatch)
    suspects = mismatch->elements;
  bool needsSignOfZero =
      isFloat(allowed.dtype) && llvm::any_of(suspects, [&](int64_t index) {
        auto valueIn = [&](const Bytes &bytes) {
          return decodeFloat(allowed.dtype,
                             readElement(bytes, allowed.dtype, index));
        };
        return valueIn(charge.outputs[inputSet][*parameter]) ==
               valueIn(allowed.example);
      });
  // An identifier, so it is plain text in a formatted string.
  std::string name =
      safeNames(charge.program)[charge.program.parameters[*parameter].value];
  std::string observed = library == Library::Torch
                             ? fmt::format("args[{:?}].cpu()", name)
                             : fmt::format("np.asarray(args[{:?}])", name);
  return {
      inputSet,
      fmt::format("observed = {}\n{}"
                  "print(f\"{{len(wrong)}}{}{{len(expected)}} checked\", "
                  "*(f\"{}[{{i}}] is {{observed[i]}}, expected "
                  "{{expected[i]}}\" for i in wrong[:4]), sep=\"; \")\n"
                  "raise SystemExit(1 if wrong else 0)\n",
                  printNumbers(allowed.dtype, observed, library),
                  printComparison(allowed, suspects, needsSignOfZero, library),
                  wrongResultMark, name)};
}

std::string printSummary(const Charge &charge, std::string_view subject,
                         std::string_view compiles) {
  const Failure &failure = charge.failure;
  bool launches = needsLaunch(failure);
  llvm::StringRef message = failure.message;
  message.consume_front(fmt::format("{}: ", name(failure.verdict)));
  std::string text =
      printComment(fmt::format("{}. Expected: the kernel {}.", subject,
                               launches ? "writes the values in `expected`"
                                        : compiles)) +
      printComment(fmt::format("Observed: {}{}: {}", name(failure.verdict),
                               launches ? "" : " in " + failure.place.str(),
                               message.str()));
  if (failure.verdict == Verdict::Fault || failure.verdict == Verdict::Race)
    text += printComment("It may show only under compute-sanitizer.");
  return text;
}

} // namespace tilefuzz::harness::emit
