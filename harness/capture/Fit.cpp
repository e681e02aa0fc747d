// Asks the oracle what each cut of the grid costs and touches, and takes the
// best that fits.

#include "harness/capture/Fit.h"

#include "harness/capture/Binding.h"
#include "harness/capture/GridCut.h"
#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"
#include "program/Error.h"
#include "program/Limits.h"

#include <fmt/format.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::harness::capture {

using namespace program;
using oracle::Footprint;

namespace {

/// About a second of the oracle's time.
constexpr int64_t quickWork = 1 << 25;
/// Enough for both ends of three axes.
constexpr int64_t fewPrograms = 8;
/// The far end of a large grid is not worth more than this, unless it is where
/// the kernel goes wrong.
constexpr int64_t modestElements = 1 << 22;
/// Longer buffers go into files.
constexpr int64_t mostLiterals = 32;

/// What the oracle made of one cut.
struct Probe {
  GridCut cut;
  int64_t work = 0;
  std::optional<Diagnostic> undefined;
  /// These three are by parameter.
  std::vector<Footprint> footprints;
  std::vector<int64_t> starts, ends;

  int64_t elements() const {
    int64_t total = 0;
    for (auto [start, end] : llvm::zip_equal(starts, ends))
      total += end - start;
    return total;
  }
};

/// Literals are easier to read and to edit, where they are few and exact.
Recipe plainest(const Recipe &recipe, DType dtype, int64_t elements) {
  std::vector<Bits> literals = {elementAt(recipe, dtype, 0)};
  for (int64_t index = 1; index < elements; ++index)
    if (elements <= mostLiterals)
      literals.push_back(elementAt(recipe, dtype, index));
    else if (elementAt(recipe, dtype, index) != literals[0])
      return recipe;
  if (llvm::all_equal(literals))
    literals.resize(1);
  bool isExact = llvm::all_of(literals, [&](Bits bits) {
    return parseElement(dtype, formatElement(dtype, bits)) == bits;
  });
  return isExact ? Recipe::values(std::move(literals)) : recipe;
}

/// By value, whether some load or atomic may take a pointer that comes from it.
/// One that the oracle never reaches may still run in a compiled kernel that
/// races, and must then see what the user's tensor held.
std::vector<bool> findReadable(const Program &program) {
  llvm::IntEqClasses related(program.values.size());
  std::vector<ValueId> read;
  walk(program.body, [&](const Op &op) {
    Values handles = op.operands;
    llvm::append_range(handles, op.results);
    for (const Block &region : op.regions) {
      llvm::append_range(handles, region.arguments);
      llvm::append_range(handles, region.yields);
    }
    llvm::erase_if(
        handles, [&](ValueId each) { return program.typeOf(each).isNumber(); });
    for (ValueId handle : handles)
      related.join(handles.front(), handle);
    if (throughPointers(op.kind) == OpKind::Load || isAtomic(op.kind))
      read.push_back(handles.front());
  });
  related.compress();
  std::vector<bool> isRead(related.getNumClasses()), readable;
  for (ValueId value : read)
    isRead[related[value]] = true;
  readable.reserve(program.values.size());
  for (ValueId value = 0; value < program.values.size(); ++value)
    readable.push_back(isRead[related[value]]);
  return readable;
}

class Fitter {
public:
  Fitter(Program kernel, const Record &record)
      : binding(std::move(kernel), record), whole(binding.whole()),
        launch(record.launch) {
    whole.launch = launch;
  }

  Fitted run(std::optional<int64_t> programs) const {
    Probe one = probe({{1, 1, 1}});
    int64_t quick = quickWork / std::max<int64_t>(one.work, 1);
    bool isQuick = launch.instances() <= std::min(quick, limits::instances);
    int64_t count =
        programs.value_or(isQuick ? launch.instances()
                                  : std::clamp<int64_t>(quick, 2, fewPrograms));
    for (; count > 1; count /= 2)
      if (std::optional<Probe> probed =
              bestOf(shrink(launch.grid, count), programs.has_value()))
        return finish(*probed);
    return finish(one);
  }

private:
  Binding binding;
  Program whole;
  Launch launch;

  /// Throws InputError if the cut does not fit.
  Probe probe(const GridCut &cut) const {
    Program program = whole;
    cutGrid(program, cut);
    oracle::Evaluator evaluator(program, 0, oracle::Contract::weakest());
    Probe result{.cut = cut, .undefined = evaluator.evaluateProgram()};
    result.work = evaluator.work();
    bool needsMore = false;
    // The oracle has then not seen all that the kernel would touch.
    bool keepsAll = result.undefined && wholeFits();
    for (auto [index, parameter, backing] :
         llvm::enumerate(program.parameters, binding.backings())) {
      Footprint touched = evaluator.buffers().footprint(index);
      result.footprints.push_back(touched);
      needsMore |= backing && ((backing->isCut && touched.overruns) ||
                               (backing->startsLate && touched.underruns));
      // The message about an access out of bounds must have the true bounds.
      bool isWhole =
          keepsAll || !backing || touched.overruns || touched.underruns;
      int64_t start = isWhole ? 0 : startOf(parameter, *backing, touched);
      result.starts.push_back(start);
      result.ends.push_back(isWhole ? parameter.elements
                                    : std::max(touched.end, start + 1));
    }
    if (needsMore || result.elements() > limits::totalBufferElements)
      throw InputError(fmt::format(
          "one program reaches over more than {} elements of its tensors",
          limits::totalBufferElements));
    return result;
  }

  bool wholeFits() const {
    int64_t total = 0;
    for (const Parameter &parameter : whole.parameters)
      total += parameter.elements;
    return total <= limits::totalBufferElements;
  }

  /// What lies before all pointers and accesses goes, as far as that leaves
  /// each pointer as aligned as it was.
  int64_t startOf(const Parameter &parameter, const Backing &backing,
                  const Footprint &touched) const {
    int64_t first = std::min(backing.firstPointer, parameter.elements - 1);
    if (touched.end > 0)
      first = std::min(first, touched.first);
    int64_t step = int64_t(bufferAlignment) /
                   byteSize(whole.typeOf(parameter.value).dtype);
    return first - first % step;
  }

  std::optional<Probe> tryProbe(const GridCut &cut) const {
    try {
      return probe(cut);
    } catch (const InputError &) {
      return std::nullopt;
    }
  }

  std::optional<Probe> bestOf(const Grid &kept, bool wasAsked) const {
    std::optional<Probe> ends = tryProbe({kept, /*keepsEnds=*/true});
    if (ends && (ends->undefined || ends->elements() <= modestElements))
      return ends;
    if (kept == launch.grid)
      return wasAsked ? ends : std::nullopt;
    return tryProbe({kept});
  }

  Fitted finish(const Probe &probed) const {
    Fitted fitted{.program = binding.part(probed.starts, probed.ends),
                  .cut = probed.cut,
                  .arguments = binding.arguments(probed.starts)};
    Program &program = fitted.program;
    program.launch = launch;
    cutGrid(program, probed.cut);
    std::vector<bool> isReadable = findReadable(program);
    for (Parameter &parameter : program.parameters) {
      Recipe &recipe = parameter.recipes[0];
      if (recipe.tensor && !isReadable[parameter.value] && !probed.undefined)
        recipe = Recipe();
      else if (recipe.tensor)
        recipe = plainest(recipe, recipe.tensor->dtype, parameter.elements);
    }
    if (std::optional<Diagnostic> problem = verify(program))
      throw InputError(problem->message);
    // Its indices are then those of the case.
    if (probed.undefined)
      fitted.undefined =
          oracle::Evaluator(program, 0, oracle::Contract::weakest())
              .evaluateProgram();
    if (probed.cut.kept != launch.grid)
      fitted.notes.push_back(fmt::format(
          "the grid of {} is cut to {}: the first{} along each axis",
          fmt::join(launch.grid, " x "), fmt::join(probed.cut.kept, " x "),
          probed.cut.keepsEnds ? " and the last" : ""));
    for (auto [parameter, backing] :
         llvm::zip_equal(program.parameters, binding.backings()))
      if (probed.undefined && backing && backing->isCut)
        fitted.notes.push_back(fmt::format(
            "the case keeps {} elements of {}, which has more",
            parameter.elements, program.values[parameter.value].name));
    noteLostAliasing(probed, fitted.notes);
    return fitted;
  }

  /// A buffer has one dtype, so views with different ones do not share it.
  void noteLostAliasing(const Probe &probed,
                        std::vector<std::string> &notes) const {
    auto valueOf = [&](size_t index) -> const Value & {
      return whole.values[whole.parameters[index].value];
    };
    auto startsBeforeEnd = [&](size_t one, size_t other) {
      return probed.footprints[one].first * byteSize(valueOf(one).type.dtype) <
             probed.footprints[other].end * byteSize(valueOf(other).type.dtype);
    };
    for (auto [a, one] : llvm::enumerate(binding.backings()))
      for (auto [b, other] : llvm::enumerate(binding.backings().take_front(a)))
        if (one && other && one->storage == other->storage &&
            (probed.footprints[a].isWritten ||
             probed.footprints[b].isWritten) &&
            startsBeforeEnd(a, b) && startsBeforeEnd(b, a))
          notes.push_back(fmt::format("{} and {} overlap with different "
                                      "dtypes; in the case they are apart",
                                      valueOf(b).name, valueOf(a).name));
  }
};

} // namespace

Fitted fit(Program kernel, const Record &record,
           std::optional<int64_t> programs) {
  return Fitter(std::move(kernel), record).run(programs);
}

} // namespace tilefuzz::harness::capture
