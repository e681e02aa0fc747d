// Compares what the oracle allows of a program and of its import.

#include "bench/RoundTrip.h"

#include "harness/targets/Registry.h"
#include "harness/targets/triton/Dialect.h"
#include "harness/targets/triton/Numerics.h"
#include "harness/targets/triton/Signature.h"
#include "harness/ttir/Import.h"
#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::bench {

using namespace harness::triton;
using namespace harness::ttir;
using program::Program;

namespace {

struct Allowed {
  oracle::Enclosure real;
  oracle::Range whole;
  program::DType dtype;
  size_t parameter = 0;

  bool holds(const Allowed &other) const {
    return (real | other.real) == real && (whole | other.whole) == whole;
  }
  std::string str() const {
    return isFloat(dtype) ? toString(real, dtype) : toString(whole, dtype);
  }
};

/// By the buffer's place among the buffers, and the element.
using Writes = std::map<std::pair<size_t, int64_t>, Allowed>;

/// Throws InputError if the program is undefined.
Writes writesOf(const Program &program, size_t inputSet) {
  oracle::Evaluator evaluator(program, inputSet, contractFor(90));
  if (oracle::Undefinedness undefined = evaluator.evaluateProgram())
    throw InputError(fmt::format("line {}: {}", undefined->location.line,
                                 undefined->message));
  Writes writes;
  size_t buffer = 0;
  for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
    for (const auto &store : evaluator.buffers().stores(index))
      store->access.forEach([&](int64_t lane, int64_t offset) {
        const oracle::Tile &value = store->value;
        writes[{buffer, offset}] = {
            value.floats ? value.floats[lane] : oracle::Enclosure(),
            value.floats ? oracle::Range() : value.integers[lane],
            value.type.dtype, index};
      });
    buffer += program.isBuffer(parameter);
  }
  return writes;
}

Likeness likenessOf(const Allowed &wanted, const Allowed &got) {
  if (wanted.dtype != got.dtype)
    return Likeness::Different;
  if (wanted.holds(got))
    return got.holds(wanted) ? Likeness::Same : Likeness::Tighter;
  return got.holds(wanted) ? Likeness::Looser : Likeness::Different;
}

/// A scalar that is always 1 is no argument of the kernel.
Program import(IrTool &tool, const std::string &ir, const Program &program) {
  std::vector<const program::Parameter *> passed;
  ImportOptions options{program.launch};
  for (auto [parameter, entry] :
       llvm::zip_equal(program.parameters, signatureOf(program)))
    if (!entry.equalTo1) {
      passed.push_back(&parameter);
      options.dtypes.emplace_back(program.typeOf(parameter.value).dtype);
    }
  Program imported =
      importKernel(tool.read(ir, "kernel.ttir"), options).program;
  for (auto [parameter, original] :
       llvm::zip_equal(imported.parameters, passed)) {
    parameter.elements = original->elements;
    parameter.recipes = original->recipes;
  }
  return imported;
}

} // namespace

RoundTrip compare(const Program &program, const Program &imported) {
  RoundTrip result;
  for (size_t inputSet = 0; inputSet < program.inputSets(); ++inputSet) {
    const Writes wanted = writesOf(program, inputSet);
    const Writes got = writesOf(imported, inputSet);
    if (!llvm::equal(llvm::make_first_range(wanted),
                     llvm::make_first_range(got)))
      return {Likeness::Different, "other elements are written"};
    for (const auto &[place, allowed] : wanted) {
      Likeness likeness = likenessOf(allowed, got.at(place));
      if (likeness != Likeness::Same)
        result.buffers.insert(got.at(place).parameter);
      if (likeness <= result.likeness)
        continue;
      result.likeness = likeness;
      result.detail = fmt::format("input set {}, buffer {}[{}]: {} became {}",
                                  inputSet + 1, place.first, place.second,
                                  allowed.str(), got.at(place).str());
    }
  }
  return result;
}

/// Other buffers may be wrong through other bugs.
bool RoundTripper::sidesWithImport(const Program &program,
                                   const Program &imported,
                                   const std::set<size_t> &buffers) {
  if (!rig)
    rig.emplace(harness::RigChoice{{target}, "emulator"},
                harness::allTargets());
  harness::Trial trial = rig->run(program);
  if (trial.verdict != program::Verdict::Mismatch || buffers.empty())
    return false;
  for (auto [inputSet, written] : llvm::enumerate(trial.execution.outputs)) {
    program::Memory passed;
    for (auto [bytes, entry] : llvm::zip_equal(written, signatureOf(program)))
      if (!entry.equalTo1)
        passed.push_back(bytes);
    for (const oracle::Mismatch &mismatch :
         oracle::Prediction(imported, inputSet, rig->contract())
             .compare(passed))
      if (buffers.contains(mismatch.parameter))
        return false;
  }
  return true;
}

RoundTrip RoundTripper::operator()(const Program &given) {
  // A descriptor from the host would come back with parameters of its own.
  Program program = given;
  walk(program.body, [](program::Op &op) { op.attributes.onHost = false; });
  std::optional<std::string> ir = tool.frontEnd(program);
  if (!ir)
    return {Likeness::Refused};
  std::string text;
  try {
    text = print(import(tool, *ir, program));
    const Program imported = program::parse(text);
    RoundTrip result = compare(program, imported);
    if (result.likeness != Likeness::Same) {
      RoundTrip printed = compare(
          harness::emit::legalize(program, repertoireOf(Route::Python, {})),
          imported);
      result = printed.likeness == Likeness::Same
                   ? RoundTrip{Likeness::SameAsPrinted, result.detail}
                   : printed;
    }
    if (result.likeness == Likeness::Different &&
        sidesWithImport(program, imported, result.buffers))
      result.likeness = Likeness::Miscompiled;
    result.text = text;
    return result;
  } catch (const InputError &error) {
    return {text.empty() ? Likeness::NotImported : Likeness::Different,
            error.what(), text};
  }
}

} // namespace tilefuzz::bench
