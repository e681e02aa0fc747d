// Guesses scalars, and grows buffers, until the oracle finds the kernel
// defined.

#include "harness/ttir/Inputs.h"

#include "harness/ttir/ir/Generic.h"
#include "harness/workers/Interrupt.h"
#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace tilefuzz::harness::ttir {

using namespace program;
using llvm::StringRef;

namespace {

constexpr int64_t firstLength = 4096;

/// A program with some inputs, and how far the oracle gets on them.
struct Attempt {
  Program program;
  std::optional<Diagnostic> undefined;
  bool writes = false;
  /// How many of its values were computed at all.
  int64_t progress = 0;

  bool isGood() const { return !undefined && writes; }
  auto rank() const { return std::tuple(isGood(), !undefined, progress); }
};

/// Whether a buffer that was too short could be made longer.
bool grow(Program &program, const oracle::Buffers &buffers) {
  int64_t room = limits::totalBufferElements;
  for (const Parameter &parameter : program.parameters)
    room -= parameter.elements;
  for (auto [index, parameter] : llvm::enumerate(program.parameters))
    if (buffers.footprint(index).overruns && room >= firstLength) {
      parameter.elements += std::min(parameter.elements, room / 2);
      return true;
    }
  return false;
}

/// Cuts the buffers to what is reached, and makes outputs of those not read.
void fit(Attempt &attempt, const oracle::Buffers &buffers) {
  for (auto [index, parameter] : llvm::enumerate(attempt.program.parameters)) {
    if (!attempt.program.isBuffer(parameter))
      continue;
    const oracle::Footprint reached = buffers.footprint(index);
    attempt.writes |= reached.isWritten && reached.end > 0;
    parameter.elements = std::max<int64_t>(reached.end, 1);
    if (reached.isWritten && !reached.isRead)
      parameter.recipes = {Recipe()};
  }
}

/// A strict reading keeps the search from guesses that are defined by luck,
/// such as a stride of 0 that makes all lanes store one value.
Attempt measure(Program program,
                oracle::Reading reading = oracle::Reading::Strict) {
  Attempt attempt{std::move(program)};
  while (!interrupted()) {
    std::vector<bool> isComputed(attempt.program.values.size());
    oracle::Evaluator evaluator(attempt.program, 0,
                                oracle::Contract::weakest());
    evaluator.observe([&](const oracle::Definition &made, oracle::Tile &) {
      isComputed[made.value] = true;
    });
    try {
      attempt.undefined = evaluator.evaluateProgram(reading);
    } catch (const InputError &tooLong) {
      attempt.undefined = {tooLong.what(),
                           attempt.program.body.ops.front().location};
      attempt.progress = 0;
      return attempt;
    }
    attempt.progress = llvm::count(isComputed, true);
    if (!attempt.undefined)
      fit(attempt, evaluator.buffers());
    if (!attempt.undefined || !grow(attempt.program, evaluator.buffers()))
      return attempt;
  }
  throw Interrupted();
}

class Guesser {
public:
  Guesser(Program blank, const ir::Module &module)
      : blank(std::move(blank)), file(module.file),
        isGiven(this->blank.parameters.size()), isAligned(isGiven.size()) {
    for (auto [index, attributes] : llvm::enumerate(
             ir::itemsOf(module.entry()->find("arg_attrs").value_or("[]"))))
      isAligned[index] = attributes.contains("tt.divisibility");
    walk(this->blank.body, [&](const Op &op) {
      if (op.kind == OpKind::Descriptor)
        suitDescriptor(op);
      for (ValueId result : op.results)
        for (int64_t extent : this->blank.typeOf(result).shape)
          side = std::max(side, extent);
    });
  }

  void give(StringRef assignment) {
    auto [wanted, text] = assignment.split('=');
    std::vector<std::string> names;
    for (auto [index, parameter] : llvm::enumerate(blank.parameters)) {
      const auto &[type, name] = blank.values[parameter.value];
      if (type.isPointer())
        continue;
      names.push_back(name);
      if (name != wanted && fmt::format("arg{}", index) != wanted)
        continue;
      std::optional<Bits> bits = parseElement(type.dtype, text);
      if (!bits)
        throw InputError(fmt::format("--scalar {}: '{}' is no {}", name,
                                     text.str(), program::name(type.dtype)));
      parameter.recipes = {Recipe::constant(*bits)};
      isGiven[index] = true;
      return;
    }
    throw InputError(fmt::format(
        "{} has no scalar named '{}'; it has {}", file, wanted.str(),
        names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
  }

  /// Square arrays as large as the largest tile suit most kernels. Where they
  /// do not, each parameter in turn keeps any change that gets further.
  Attempt search() const {
    Attempt best = measure(filled(side, side - 1));
    auto consider = [&](Program candidate) {
      if (best.isGood())
        return;
      if (Attempt attempt = measure(std::move(candidate));
          attempt.rank() > best.rank())
        best = std::move(attempt);
    };
    consider(filled(side, side + 1));
    consider(filled(2 * side, side + 1));
    for (int round = 0; round < 3; ++round)
      for (size_t index = 0; index < isGiven.size(); ++index)
        for (const Recipe &recipe : alternatives(index)) {
          Program candidate = withContents(best.program);
          candidate.parameters[index].recipes = {recipe};
          consider(std::move(candidate));
        }
    return best.undefined
               ? measure(withContents(best.program), oracle::Reading::Lenient)
               : best;
  }

  std::vector<std::string> notes(const Attempt &attempt) const {
    std::vector<std::string> guessed, unaligned, lines;
    for (auto [index, parameter] :
         llvm::enumerate(attempt.program.parameters)) {
      const auto &[type, name] = blank.values[parameter.value];
      if (type.isPointer() && !isAligned[index])
        unaligned.push_back(name);
      if (!type.isPointer() && !isGiven[index])
        guessed.push_back(
            name + "=" +
            formatElement(type.dtype, parameter.recipes[0].literals[0]));
    }
    if (!guessed.empty())
      lines.push_back(
          fmt::format("guessed --scalar {}", fmt::join(guessed, ",")));
    if (!unaligned.empty())
      lines.push_back(fmt::format(
          "a case's buffers are aligned, which the dump does not say of {}",
          fmt::join(unaligned, ", ")));
    if (!attempt.undefined && !attempt.writes)
      lines.emplace_back("on these inputs the kernel writes nothing");
    return lines;
  }

private:
  Program blank;
  std::string file;
  std::vector<bool> isGiven;
  /// Whether the dump says that it is divisible by 16. A target specialises the
  /// kernel by the values, so they should agree with that.
  std::vector<bool> isAligned;
  std::set<size_t> ones;
  int64_t side = 16;

  const Type &typeOf(size_t index) const {
    return blank.typeOf(blank.parameters[index].value);
  }

  /// Its last stride must be 1, and its other sizes multiples of 16 bytes.
  void suitDescriptor(const Op &descriptor) {
    const std::vector<const Op *> defining = definitions(blank);
    for (auto [place, size] : llvm::enumerate(descriptor.operands)) {
      const Op *made = defining[size];
      ValueId source =
          made && made->kind == OpKind::Cast ? made->operands[0] : size;
      for (auto [index, parameter] : llvm::enumerate(blank.parameters))
        if (parameter.value == source) {
          isAligned[index] = true;
          if (place + 1 == descriptor.operands.size())
            ones.insert(index);
        }
    }
  }

  Recipe whole(size_t index, int64_t value) const {
    DType dtype = typeOf(index).dtype;
    int64_t period = int64_t(1) << std::min(bitWidth(dtype) - 1, 31);
    return Recipe::constant(
        encodeInteger(dtype, value < period ? value : 64 + value % 16));
  }

  Recipe contents(size_t index) const {
    DType dtype = typeOf(index).dtype;
    if (isFloat(dtype))
      return Recipe::normal(index + 1);
    return dtype == DType::I1 ? Recipe::whole(index + 1, 0, 1)
                              : Recipe::whole(index + 1, 1, 8);
  }

  /// Undoes `fit`.
  Program withContents(Program program) const {
    for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
      if (!program.isBuffer(parameter))
        continue;
      parameter.elements = firstLength;
      if (parameter.recipes[0] == Recipe())
        parameter.recipes = {contents(index)};
    }
    return program;
  }

  Program filled(int64_t aligned, int64_t other) const {
    Program program = withContents(blank);
    for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
      const Type &type = typeOf(index);
      if (type.isPointer() || isGiven[index])
        continue;
      int64_t size = isAligned[index] ? aligned : other;
      parameter.recipes = {
          isFloat(type.dtype) ? Recipe::constant(encodeFloat(type.dtype, 0.125))
                              : whole(index, ones.contains(index) ? 1 : size)};
    }
    return program;
  }

  std::vector<Recipe> alternatives(size_t index) const {
    const Type &type = typeOf(index);
    if (isGiven[index] || isFloat(type.dtype) || type.dtype == DType::I1)
      return {};
    if (type.isPointer()) {
      // Indices must often differ from each other, and offsets increase.
      std::vector<Bits> counting(bitWidth(type.dtype) > 8 ? side : 128);
      std::iota(counting.begin(), counting.end(), 0);
      return {Recipe::values(counting)};
    }
    int64_t odd = isAligned[index] ? 0 : 1;
    return {whole(index, odd), whole(index, 4 * side + odd),
            whole(index, 4 * side * side + odd), whole(index, 16 + odd)};
  }
};

} // namespace

MadeInputs makeInputs(Program &program, const ir::Module &module,
                      const std::vector<std::string> &scalars) {
  Guesser guesser(program, module);
  for (const std::string &assignment : scalars)
    guesser.give(assignment);
  Attempt best = guesser.search();
  program = best.program;
  return {guesser.notes(best), best.undefined};
}

} // namespace tilefuzz::harness::ttir
