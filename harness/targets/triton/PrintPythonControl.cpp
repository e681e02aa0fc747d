// Prints loops and branches as Python, in each of the ways that advice can ask
// for.

#include "harness/targets/triton/PythonPrinter.h"
#include "program/Advice.h"

#include <llvm/Support/SaveAndRestore.h>

namespace tilefuzz::harness::triton {

using namespace program;

/// The keyword arguments of `tl.range`.
static std::string rangeOptions(const Op &op) {
  const LoopOptions &loop = op.attributes.loop;
  std::string options;
  if (loop.stages != 0)
    options += fmt::format(", num_stages={}", loop.stages);
  if (loop.unroll != 1)
    options += fmt::format(", loop_unroll_factor={}", loop.unroll);
  if (loop.flatten)
    options += ", flatten=True";
  if (loop.specialize)
    options += ", warp_specialize=True";
  if (!adviceOf(op, AdviceKind::MultiBuffer).empty())
    options += ", disallow_acc_multi_buffer=True";
  if (!adviceOf(op, AdviceKind::Licm).empty())
    options += ", disable_licm=True";
  return options;
}

void PythonPrinter::printBody(const Block &block, const std::string &assigned) {
  printOps(block.ops);
  if (!block.yields.empty())
    line("{} = {}", assigned, list(block.yields));
}

/// Triton carries the variables that a loop assigns and that exist before it.
void PythonPrinter::printLoop(const Op &op) {
  const Carries loop(op);
  const Block &body = op.regions[0];
  std::string assigned = list(loop.carried);
  if (op.kind == OpKind::For && loop.carried.size() > 1 &&
      adviceOf(op, AdviceKind::Spell) == "tuple") {
    std::string state = nameFor("state", op);
    line("{} = {}", state, list(loop.initial));
    printFor(op, [&] {
      line("{} = {}", assigned, state);
      printBody(body, state);
    });
    return line("{} = {}", list(op.results), state);
  }
  for (auto [carried, initial] : llvm::zip_equal(loop.carried, loop.initial))
    line("{} = {}", names[carried], names[initial]);
  if (op.kind == OpKind::For) {
    printFor(op, [&] { printBody(body, assigned); });
  } else {
    std::string condition = nameFor("again", op);
    line("{} = {}", condition, operand(op, 0));
    if (adviceOf(op, AdviceKind::Licm).empty())
      line("while {}:", condition);
    else
      line("while tl.condition({}, disable_licm=True):", condition);
    indented([&] {
      printBody(body, condition + (assigned.empty() ? "" : ", ") + assigned);
    });
  }
  for (auto [result, carried] : llvm::zip_equal(op.results, loop.carried))
    line("{} = {}", names[result], names[carried]);
}

std::optional<int64_t> PythonPrinter::constantOf(ValueId value) const {
  if (!sources[value] || sources[value]->kind != OpKind::Const)
    return std::nullopt;
  return decodeInteger(DType::I32, sources[value]->attributes.literal);
}

std::optional<int64_t> PythonPrinter::furthestEnd(ValueId end,
                                                  int64_t step) const {
  std::optional<int64_t> furthest = constantOf(end);
  for (const Parameter &parameter : program.parameters)
    if (parameter.value == end)
      for (const Recipe &recipe : parameter.recipes) {
        int64_t value =
            decodeInteger(DType::I32, elementAt(recipe, DType::I32, 0));
        if (!furthest || (value - *furthest) * (step > 0 ? 1 : -1) > 0)
          furthest = value;
      }
  return furthest;
}

/// With `steps(N)`, the first N trips are a `tl.static_range`, under a guard
/// unless the end is constant. A plain loop makes any that may be left.
void PythonPrinter::printFor(const Op &op,
                             llvm::function_ref<void()> printTrip) {
  const ForOperands loop(op);
  const std::string &counter = names[loop.counter];
  llvm::ArrayRef<ValueId> operands = llvm::ArrayRef(op.operands).take_front(3);
  std::vector<std::string> bounds = numbers(operands);
  for (auto [bound, value] : llvm::zip_equal(bounds, operands))
    if (constantOf(value) && !phraseOf(*sources[value]).text.empty())
      bound = names[value];

  std::optional<int64_t> from = constantOf(loop.from);
  int64_t step = constantOf(loop.step).value_or(0);
  int64_t stride = step * countOf(op, AdviceKind::Steps);
  if (from && stride != 0 && llvm::isInt<32>(*from + stride)) {
    int64_t stop = *from + stride;
    std::optional<int64_t> end = furthestEnd(loop.to, step);
    bool isCovered = end && (step > 0 ? *end <= stop : *end >= stop);
    bool isGuarded = !constantOf(loop.to);
    std::string number = nameFor("step", op);
    auto printStep = [&] {
      line("{} = {}", counter, number);
      printTrip();
    };
    line("for {} in tl.static_range({}, {}, {}):", number, *from,
         isCovered && !isGuarded ? *end : stop, step);
    indented([&] {
      if (!isGuarded)
        return printStep();
      line("if {} {} {}:", number, step > 0 ? '<' : '>', bounds[1]);
      indented(printStep);
    });
    if (isCovered)
      return;
    bounds[0] = std::to_string(stop);
  }
  std::string options = rangeOptions(op);
  line("for {} in {}range({}{}):", counter, options.empty() ? "" : "tl.",
       fmt::join(bounds, ", "), options);
  indented(printTrip);
}

static bool defines(const Block &block, ValueId value) {
  return llvm::any_of(block.ops, [&](const Op &op) {
    return llvm::is_contained(op.results, value);
  });
}

/// With `branch(assign)`, a result that one arm takes from outside gets that
/// value first, and only the other arm assigns it.
void PythonPrinter::printIf(const Op &op) {
  if (printChoice(op))
    return;
  std::array<Values, 2> assigned, given;
  for (auto [index, result] : llvm::enumerate(op.results)) {
    bool isFree = adviceOf(op, AdviceKind::Branch) == "assign";
    for (int arm : {1, 0}) {
      ValueId value = op.regions[arm].yields[index];
      if (isFree && !defines(op.regions[arm], value)) {
        line("{} = {}", names[result], names[value]);
        isFree = false;
      } else {
        assigned[arm].push_back(result);
        given[arm].push_back(value);
      }
    }
  }
  for (int arm : {0, 1}) {
    if (arm == 0)
      line("if {}:", operand(op, 0));
    else if (op.regions[1].ops.empty() && assigned[1].empty())
      return;
    else
      line("else:");
    indented([&] {
      printOps(op.regions[arm].ops);
      if (!assigned[arm].empty())
        line("{} = {}", list(assigned[arm]), list(given[arm]));
    });
  }
}

/// A conditional expression, whose arms are names or calls.
bool PythonPrinter::printChoice(const Op &op) {
  if (adviceOf(op, AdviceKind::Branch) != "expression" ||
      op.results.size() != 1 || typeOf(op.result()).isWindow())
    return false;
  std::array<std::string, 2> arms;
  for (auto [arm, block, role] :
       llvm::zip_equal(arms, op.regions, std::array{"if_so", "if_not"}))
    arm = block.ops.empty()
              ? names[block.yields[0]]
              : outline(role, op, block.ops, block.yields, "inline");
  line("{} = {} if {} else {}", names[op.result()], arms[0], operand(op, 0),
       arms[1]);
  return true;
}

/// The shorter arm runs the `rest` of the function too, and leaves it. The
/// other follows without a condition.
void PythonPrinter::printEarlyReturn(const Op &op, Ops rest, const Exit &exit) {
  bool elseLeaves = op.regions[1].ops.size() < op.regions[0].ops.size();
  line("if {}{}:", elseLeaves ? "not " : "", operand(op, 0));
  indented([&] {
    llvm::SaveAndRestore outerScope(isInScope);
    printBody(op.regions[elseLeaves], list(op.results));
    printOps(rest);
    line("{}", exit);
  });
  const Block &staying = op.regions[!elseLeaves];
  if (rest.empty() && op.results.empty())
    return printOps(staying.ops, exit);
  printBody(staying, list(op.results));
  printOps(rest, exit);
}

} // namespace tilefuzz::harness::triton
