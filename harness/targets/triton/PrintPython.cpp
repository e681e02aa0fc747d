// Prints a Program as a `@triton.jit` kernel, one statement for each op.

#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/PythonExpressions.h"

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

/// The keyword arguments of `tl.range`.
std::string rangeOptions(const LoopOptions &loop) {
  std::string options;
  if (loop.stages != 0)
    options += fmt::format(", num_stages={}", loop.stages);
  if (loop.unroll != 1)
    options += fmt::format(", loop_unroll_factor={}", loop.unroll);
  if (loop.flatten)
    options += ", flatten=True";
  if (loop.specialize)
    options += ", warp_specialize=True";
  return options;
}

class PythonPrinter : PythonExpressions {
public:
  PythonPrinter(const Program &source, const Dialect &dialect)
      : PythonExpressions(source, dialect) {}

  std::string print() {
    text = "import triton\nimport triton.language as tl\n";
    bool callsLibrary = false;
    walk(program.body,
         [&](const Op &op) { callsLibrary |= isLibrary(op.kind); });
    if (callsLibrary)
      line("from triton.language.extra import libdevice");
    text += "\n\n";
    walk(program.body, [&](const Op &op) {
      if (op.kind == OpKind::Reduce || op.kind == OpKind::Scan)
        printCombiner(op);
    });
    printLaunch();
    Values parameters;
    for (const Parameter &parameter : program.parameters)
      parameters.push_back(parameter.value);
    for (const HostDescriptor &descriptor : fromHost)
      parameters.push_back(descriptor.value);
    line("@triton.jit");
    line("def kernel({}):", list(parameters));
    indented([&] {
      // A scalar equal to 1 arrives as a Python number, which has no dtype.
      for (auto [value, entry] : llvm::zip(parameters, signature))
        if (entry.equalTo1)
          defineScalar(entry.name, entry.name, typeOf(value).dtype);
      printOps(program.body);
    });
    return std::move(text);
  }

private:
  std::map<const Op *, std::string> ownNames;

  void printLaunch() {
    const Launch &launch = program.launch;
    line("# grid=({}), num_warps={}, num_stages={}{}",
         fmt::join(launch.grid, ", "), launch.warps, launch.stages,
         launch.ctas == 1 ? "" : fmt::format(", num_ctas={}", launch.ctas));
    for (const KernelParameter &parameter : signature)
      line("# {}: {}{}{}", parameter.name, parameter.type,
           parameter.divisibleBy16 ? ", divisible by 16" : "",
           parameter.equalTo1 ? ", equal to 1" : "");
    for (const auto &[value, arguments] : fromHost)
      line("# {}: {}, onto {}", names[value],
           descriptorType(program, arguments[0]),
           signature[arguments[0].parameter].name);
  }

  /// A name for something that belongs to `op` and is no value of the program.
  std::string nameFor(std::string_view role, const Op &op) {
    auto [entry, isNew] = ownNames.try_emplace(&op);
    if (isNew) {
      entry->second = fmt::format("{}_{}", role, ownNames.size());
      while (llvm::is_contained(names, entry->second))
        entry->second += '_';
    }
    return entry->second;
  }

  void printCombiner(const Op &op) {
    const Block &combiner = op.regions[0];
    line("@triton.jit");
    line("def {}({}):", nameFor("combine", op), list(combiner.arguments));
    indented([&] {
      printOps(combiner);
      line("return {}", list(combiner.yields));
    });
    text += "\n\n";
  }

  void indented(llvm::function_ref<void()> printSuite) {
    size_t start = text.size();
    ++depth;
    printSuite();
    if (text.size() == start)
      line("pass");
    --depth;
  }

  void printOps(const Block &block) {
    for (const Op &op : block.ops) {
      if (isLoop(op))
        printLoop(op);
      else if (op.kind == OpKind::If)
        printIf(op);
      else if (op.kind == OpKind::Const)
        printConstant(op);
      else if (!op.regions.empty())
        printCombining(op);
      else if (op.results.empty())
        line("{}", expression(op));
      else if (!isArgument(op))
        line("{} = {}", list(op.results), expression(op));
    }
  }

  /// Triton carries the variables that a loop assigns and that exist before it.
  void printLoop(const Op &op) {
    const Carries loop(op);
    for (auto [carried, initial] : llvm::zip_equal(loop.carried, loop.initial))
      line("{} = {}", names[carried], names[initial]);
    std::string assigned = list(loop.carried);
    if (op.kind == OpKind::For) {
      printForHead(op);
    } else {
      std::string condition = nameFor("again", op);
      line("{} = {}", condition, operand(op, 0));
      line("while {}:", condition);
      assigned = condition + (assigned.empty() ? "" : ", ") + assigned;
    }
    printSuite(op.regions[0], assigned);
    for (auto [result, carried] : llvm::zip_equal(op.results, loop.carried))
      line("{} = {}", names[result], names[carried]);
  }

  void printForHead(const Op &op) {
    std::string options = rangeOptions(op.attributes.loop);
    line("for {} in {}range({}{}):", names[ForOperands(op).counter],
         options.empty() ? "" : "tl.",
         fmt::join(numbers(llvm::ArrayRef(op.operands).take_front(3)), ", "),
         options);
  }

  void printIf(const Op &op) {
    line("if {}:", operand(op, 0));
    printSuite(op.regions[0], list(op.results));
    if (op.regions[1].ops.empty() && op.results.empty())
      return;
    line("else:");
    printSuite(op.regions[1], list(op.results));
  }

  /// It ends by giving what the block yields to the variables `assigned`.
  void printSuite(const Block &block, const std::string &assigned) {
    indented([&] {
      printOps(block);
      if (!block.yields.empty())
        line("{} = {}", assigned, list(block.yields));
    });
  }

  void printCombining(const Op &op) {
    std::string tiles = list(op.operands);
    line("{} = tl.{}({}, {}, {}{})", list(op.results),
         op.kind == OpKind::Scan ? "associative_scan" : "reduce",
         op.operands.size() == 1 ? tiles : "(" + tiles + ")",
         op.attributes.axis, nameFor("combine", op),
         op.attributes.reverse ? ", reverse=True" : "");
  }
};

} // namespace

std::string printPython(const Program &program, const Dialect &dialect) {
  return PythonPrinter(program, dialect).print();
}

} // namespace tilefuzz::harness::triton
