// Moves runs of ops into `@triton.jit` functions of their own.

#include "harness/targets/triton/PythonPrinter.h"
#include "program/Advice.h"
#include "program/edit/Graph.h"

#include <llvm/Support/SaveAndRestore.h>

namespace tilefuzz::harness::triton {

using namespace program;

static bool isPlainScalar(const Type &type) {
  return type.isScalar() && !type.isWindow();
}

std::optional<PythonPrinter::Inputs>
PythonPrinter::inputsOf(Ops ops, const Values &returned,
                        bool onlyScalars) const {
  Inputs inputs{.scope = llvm::BitVector(isInScope.size())};
  auto know = [&](const Values &values) {
    for (ValueId value : values)
      inputs.scope.set(value);
  };
  auto learn = [&](const Op &op) {
    if (!isArgument(op))
      know(op.results);
    for (const Block &region : op.regions)
      know(region.arguments);
  };
  for (const Op &op : ops) {
    learn(op);
    for (const Block &region : op.regions)
      walk(region, learn);
  }
  bool isPossible = true;
  std::function<void(ValueId)> need = [&](ValueId value) {
    if (inputs.scope.test(value))
      return;
    inputs.scope.set(value);
    const Op *source = sources[value];
    // An index that is a constant may have no variable.
    bool isIndex =
        source && source->kind == OpKind::Const && typeOf(value) == Type();
    if (!isIndex && isInScope.test(value) &&
        (!onlyScalars || isPlainScalar(typeOf(value))))
      return inputs.arguments.push_back(value);
    if (!source || isAccess(*source) || isArgument(*source) ||
        !source->regions.empty()) {
      isPossible = false;
      return;
    }
    know(source->results);
    llvm::for_each(phraseOf(*source).uses, need);
    inputs.repeated.push_back(source);
  };
  forEachMention(ops, need);
  llvm::for_each(returned, need);
  return isPossible ? std::optional(inputs) : std::nullopt;
}

Values PythonPrinter::outputsOf(Ops ops) const {
  std::vector<int> elsewhere = mentions;
  forEachMention(ops, [&](ValueId value) { --elsewhere[value]; });
  Values outputs;
  for (const Op &op : ops)
    for (ValueId result : op.results)
      if (elsewhere[result] > 0 && !isArgument(op) &&
          !(op.kind == OpKind::Const && typeOf(result) == Type()))
        outputs.push_back(result);
  return outputs;
}

std::string PythonPrinter::define(std::string_view role, const Op &op,
                                  const std::string &parameters, bool isInlined,
                                  llvm::function_ref<void()> printSuite) {
  std::string name = nameFor(role, op);
  llvm::SaveAndRestore outerText(text, fmt::format("({}):\n", parameters));
  llvm::SaveAndRestore outerDepth(depth, 0);
  indented(printSuite);
  // Ops that are printed twice may have other values in scope the second time.
  while (llvm::is_contained(names, name) ||
         (functions.contains(name) && functions[name] != text))
    name += '_';
  if (functions.try_emplace(name, text).second)
    helpers += fmt::format("@triton.jit{}\ndef {}{}\n\n",
                           isInlined ? "" : "(noinline=True)", name, text);
  return name;
}

std::string PythonPrinter::outline(std::string_view role, const Op &owner,
                                   Ops ops, const Values &returned,
                                   std::string_view way) {
  Inputs inputs = inputsOf(ops, returned, way == "noinline").value();
  std::string arguments = list(inputs.arguments);
  std::string packed = way == "tuple" && inputs.arguments.size() > 1
                           ? nameFor("packed", owner)
                           : "";
  std::string name = define(
      role, owner, packed.empty() ? arguments : packed, way != "noinline", [&] {
        llvm::SaveAndRestore outerScope(isInScope, inputs.scope);
        if (!packed.empty())
          line("{} = {}", arguments, packed);
        for (const Op *op : inputs.repeated)
          printOp(*op);
        Exit exit = returned.empty() ? "return" : "return " + list(returned);
        printOps(ops, exit, /*isCalled=*/ops.data() == &owner);
        if (!returned.empty())
          line("{}", exit);
      });
  if (way == "map")
    return fmt::format("tl.map_elementwise({}, {})", name, arguments);
  return fmt::format("{}({})", name,
                     packed.empty() ? arguments : "(" + arguments + ")");
}

void PythonPrinter::printCallOf(std::string_view role, Ops run,
                                std::string_view way) {
  Values outputs = outputsOf(run);
  line("{}{}{}", list(outputs), outputs.empty() ? "" : " = ",
       outline(role, run.front(), run, outputs, way));
  for (const Op &op : run) {
    if (op.kind == OpKind::Const && typeOf(op.result()) == Type())
      printOp(op);
    for (ValueId result : op.results)
      if (!isArgument(op) && !llvm::is_contained(outputs, result))
        isInScope.reset(result);
  }
}

/// The function sees one element of each tile.
bool PythonPrinter::printMap(const Op &op) {
  if (!isPrinted(op) || !isElementwise(op.form()) || outputsOf(op).empty())
    return false;
  const Shape &shape = typeOf(op.result()).shape;
  if (shape.empty() || !adviceOf(op, AdviceKind::Spell).empty() ||
      llvm::any_of(phraseOf(op).uses,
                   [&](ValueId used) { return typeOf(used).shape != shape; }))
    return false;
  printCallOf("each", op, "map");
  return true;
}

/// A function that is not inlined takes and gives only scalars, so its run goes
/// on until no other value is left over.
size_t PythonPrinter::printCall(Ops ops) {
  std::string_view way = adviceOf(ops.front(), AdviceKind::Call);
  if (way.empty() || way == "map")
    return !way.empty() && printMap(ops.front());
  size_t length =
      std::clamp<size_t>(countOf(ops.front(), AdviceKind::Span), 1, ops.size());
  auto givesScalars = [&] {
    return llvm::all_of(outputsOf(ops.take_front(length)), [&](ValueId output) {
      return isPlainScalar(typeOf(output));
    });
  };
  // A hint goes on the op that gives its value, and so would hold for all the
  // results of a call.
  auto partsAHint = [&] {
    return llvm::any_of(ops.drop_front(length), [&](const Op &later) {
      return later.kind == OpKind::Hint &&
             llvm::is_contained(outputsOf(ops.take_front(length)),
                                later.operands[0]);
    });
  };
  bool isInlined = way != "noinline";
  while (length < ops.size() &&
         (partsAHint() || !(isInlined || givesScalars())))
    ++length;
  if (!isInlined && !(givesScalars() && inputsOf(ops.take_front(length), {},
                                                 /*onlyScalars=*/true)))
    return 0;
  printCallOf("part", ops.take_front(length), way);
  return length;
}

} // namespace tilefuzz::harness::triton
