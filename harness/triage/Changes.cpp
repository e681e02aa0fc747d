// The table of changes.

#include "harness/triage/Changes.h"

#include "harness/reduce/FreshBuffers.h"
#include "program/Analysis.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "program/Verifier.h"
#include "program/edit/Rewrite.h"
#include "program/edit/Windows.h"

#include <llvm/ADT/DenseSet.h>

#include <cmath>

namespace tilefuzz::harness {
namespace {

using namespace program;

/// Printing a recorded tile's literals costs more than many a compile.
std::string printWithoutData(Program program) {
  for (Parameter &parameter : program.parameters)
    std::ranges::fill(parameter.recipes, Recipe());
  return print(program);
}

class Collector {
public:
  explicit Collector(const Program &original)
      : original(original), originalText(printWithoutData(original)) {}

  const Program &original;
  std::vector<Change> changes;
  /// As for `changesAt`. Without `wanted`, every change is made in every op.
  llvm::ArrayRef<const Op *> chosen;
  llvm::function_ref<bool(llvm::StringRef)> wanted;

  /// Visits the ops that may change, in a copy that is still like the original.
  void walkChosen(Program &copy, llvm::function_ref<void(Op &)> visit) const {
    std::vector<bool> mayChange;
    walk(original.body, [&](const Op &op) {
      mayChange.push_back(!wanted || llvm::is_contained(chosen, &op));
    });
    size_t index = 0;
    walk(copy.body, [&](Op &op) {
      if (mayChange[index++])
        visit(op);
    });
  }

  /// Drops a change that breaks the program or leaves it as it was.
  void add(std::string id, std::string text, bool keepsMeaning,
           llvm::function_ref<void(Program &)> apply) {
    if (wanted && !wanted(id))
      return;
    Program changed = original;
    try {
      apply(changed);
    } catch (const TypeError &) {
      return;
    }
    if (verify(changed) || (printWithoutData(changed) == originalText &&
                            llvm::equal(changed.parameters, original.parameters,
                                        [](auto &one, auto &other) {
                                          return one.recipes == other.recipes;
                                        })))
      return;
    removeDeadCode(changed);
    changes.push_back(
        {std::move(id), std::move(text), keepsMeaning, std::move(changed)});
  }

private:
  std::string originalText;
};

std::vector<DType> neighboursOf(DType dtype) {
  using enum DType;
  if (isFp8(dtype))
    return {F16, F8E4M3, F8E5M2};
  if (isFloat(dtype))
    return {F32, F16, BF16, F64};
  if (dtype == I1)
    return {};
  return {I32, I8, I16, I64, U8, U16, U32, U64};
}

void substitute(Program &program, DType from, DType to) {
  for (Parameter &parameter : program.parameters)
    for (Recipe &recipe : parameter.recipes)
      if (program.typeOf(parameter.value).dtype == from && isInteger(to) &&
          recipe.kind == Recipe::Kind::Whole) {
        double most = std::ldexp(1, std::min(bitWidth(to) - 1, 52)) - 1;
        double least = isUnsigned(to) ? 0 : -most;
        recipe.low = std::clamp(recipe.low, least, most);
        recipe.high = std::clamp(recipe.high, least, most);
      }
  std::vector<Value> before = program.values;
  retype(program, [&](ValueId value) {
    DType dtype = before[value].type.dtype;
    return dtype == from ? to : dtype;
  });
}

void changeDTypes(Collector &collector) {
  std::set<std::string> present = features(collector.original);
  for (const DTypeInfo &row : dtypeTable) {
    if (!present.contains(std::string(row.name)))
      continue;
    for (DType other : neighboursOf(row.dtype))
      collector.add(
          fmt::format("{}>{}", row.name, name(other)),
          fmt::format("with {} for {}", name(other), row.name), false,
          [&](Program &program) { substitute(program, row.dtype, other); });
  }
}

std::vector<OpKind> neighboursOf(OpKind kind) {
  using enum OpKind;
  switch (info(kind).form) {
  case OpForm::Binary:
    return {Add, Sub, Or};
  case OpForm::Unary:
    return {Neg, Abs, Not};
  case OpForm::Compare:
    return {Lt, Ge, Ne};
  case OpForm::Reduce:
    return {ReduceSum, ReduceMax};
  case OpForm::ArgReduce:
    return {ArgMax, ArgMin};
  case OpForm::Atomic:
    return {AtomicAdd, AtomicMax};
  default:
    return {};
  }
}

/// Address arithmetic stays as it is.
void changeOps(Collector &collector) {
  std::set<OpKind> kinds;
  for (const Op *op : countedOps(collector.original))
    kinds.insert(op->kind);
  for (OpKind kind : kinds)
    for (OpKind other : neighboursOf(kind))
      collector.add(fmt::format("{}>{}", name(kind), name(other)),
                    fmt::format("with {} for {}", name(other), name(kind)),
                    false, [&](Program &program) {
                      llvm::DenseSet<const Op *> counted(llvm::from_range,
                                                         countedOps(program));
                      collector.walkChosen(program, [&](Op &op) {
                        if (op.kind == kind && counted.contains(&op))
                          op.kind = other;
                      });
                    });
}

struct Setting {
  std::string_view id;
  std::string_view text;
  bool keepsMeaning;
  /// Changes nothing in an op that lacks the setting.
  void (*drop)(Op &);
};

constexpr auto settings = std::to_array<Setting>({
    {"-load.mask", "without the mask of the load", false,
     [](Op &op) {
       if (op.kind == OpKind::Load)
         op.operands.truncate(1);
     }},
    {"-store.mask", "without the mask of the store", false,
     [](Op &op) {
       if (writesMemory(op) && maskOf(op))
         op.operands.truncate(2);
     }},
    {"-check", "without the boundary check", false,
     [](Op &op) {
       op.attributes.checkedAxes.clear();
       op.attributes.padding = Padding::None;
     }},
    {"-pad.nan", "with zero padding for NaN", false,
     [](Op &op) {
       if (op.attributes.padding == Padding::NaN)
         op.attributes.padding = Padding::Zero;
     }},
    {"-rounding.nearest", "without stating round-to-nearest", true,
     [](Op &op) {
       if (op.attributes.rounding == Rounding::Nearest)
         op.attributes.rounding = Rounding::Unstated;
     }},
    {"-rounding.zero", "without rounding toward zero", false,
     [](Op &op) {
       if (op.attributes.rounding == Rounding::TowardZero)
         op.attributes.rounding = Rounding::Unstated;
     }},
    {"-dot.tf32", "with an IEEE dot for tf32", true,
     [](Op &op) { op.attributes.precision = Precision::Ieee; }},
    {"-scan.reverse", "with a forward scan", false,
     [](Op &op) { op.attributes.reverse = false; }},
    {"-for.flatten", "without flattening", true,
     [](Op &op) { op.attributes.loop.flatten = false; }},
    {"-for.unroll", "without unrolling", true,
     [](Op &op) { op.attributes.loop.unroll = 1; }},
    {"-for.specialize", "without warp specialisation", true,
     [](Op &op) { op.attributes.loop.specialize = false; }},
    {"-for.stages", "without the loop's own stages", true,
     [](Op &op) { op.attributes.loop.stages = 0; }},
});

/// Lanes that were masked off may lie beyond the end of a buffer.
void makeRoom(Program &program) {
  int64_t largest = 0;
  for (const Value &value : program.values)
    if (!value.type.isNumber())
      largest = std::max(largest, value.type.elements());
  for (Parameter &parameter : program.parameters)
    if (program.isBuffer(parameter))
      parameter.elements = 2 * (parameter.elements + largest);
}

void changeSettings(Collector &collector) {
  for (const Setting &setting : settings)
    collector.add(std::string(setting.id), std::string(setting.text),
                  setting.keepsMeaning, [&](Program &program) {
                    bool unmasks = false;
                    collector.walkChosen(program, [&](Op &op) {
                      auto guards = [&] {
                        return op.operands.size() +
                               op.attributes.checkedAxes.size();
                      };
                      size_t before = guards();
                      setting.drop(op);
                      unmasks |= guards() < before;
                    });
                    if (unmasks)
                      makeRoom(program);
                  });
  collector.add("-hint", "without hints", true, [](Program &program) {
    removeIdentities(program,
                     [](const Op &op) { return op.kind == OpKind::Hint; });
  });
  collector.add("-block_ptr", "with masked pointers for the block pointer",
                true, [](Program &program) {
                  lowerWindows(program, Type::Kind::BlockPointer);
                });
  collector.add(
      "-descriptor", "with masked pointers for the descriptor", true,
      [](Program &program) { lowerWindows(program, Type::Kind::Descriptor); });
}

void changeData(Collector &collector) {
  collector.add("-const.negative-zero", "with 0.0 for -0.0", false,
                [&](Program &program) {
                  collector.walkChosen(program, [&](Op &op) {
                    if (op.kind != OpKind::Const)
                      return;
                    DType dtype = program.typeOf(op.result()).dtype;
                    if (isFloat(dtype) &&
                        decodeFloat(dtype, op.attributes.literal) == 0)
                      op.attributes.literal = 0;
                  });
                });
  collector.add("inputs=small", "with small whole numbers as inputs", false,
                [](Program &program) {
                  for (auto [index, parameter] :
                       llvm::enumerate(program.parameters))
                    for (Recipe &recipe : parameter.recipes)
                      if (program.isBuffer(parameter) &&
                          recipe.kind != Recipe::Kind::Poison)
                        recipe = minimizer::smallNumbers(
                            program.typeOf(parameter.value).dtype, index + 1);
                });
}

void changeLaunch(Collector &collector) {
  auto vary = [&](std::string_view noun, int Launch::*field, int count) {
    collector.add(
        fmt::format("{}s={}", llvm::StringRef(noun).lower(), count),
        fmt::format("with {} {}{}", count, noun, count == 1 ? "" : "s"), true,
        [&](Program &program) { program.launch.*field = count; });
  };
  for (int warps : {1, 4, 8})
    vary("warp", &Launch::warps, warps);
  for (int stages : {1, 3})
    vary("stage", &Launch::stages, stages);
  vary("CTA", &Launch::ctas, 1);
}

std::vector<Change> collectAll(Collector &collector) {
  for (auto *collect :
       {changeSettings, changeDTypes, changeOps, changeData, changeLaunch})
    collect(collector);
  return std::move(collector.changes);
}

} // namespace

std::vector<Change> changesOf(const Program &program) {
  Collector collector(program);
  return collectAll(collector);
}

std::vector<Change>
changesAt(const Program &program, llvm::ArrayRef<const Op *> ops,
          llvm::function_ref<bool(llvm::StringRef)> wanted) {
  Collector collector(program);
  collector.chosen = ops;
  collector.wanted = wanted;
  return collectAll(collector);
}

} // namespace tilefuzz::harness
