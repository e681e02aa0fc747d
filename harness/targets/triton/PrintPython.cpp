// Prints a Program as a `@triton.jit` kernel, one statement for each op.

#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/PythonPrinter.h"
#include "program/Advice.h"

namespace tilefuzz::harness::triton {

using namespace program;

std::string PythonPrinter::print() {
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
    printOps(program.body.ops, "return");
  });
  bool callsLibrary = false;
  walk(program.body, [&](const Op &op) { callsLibrary |= isLibrary(op.kind); });
  return fmt::format(
      "import triton\nimport triton.language as tl\n{}\n\n{}{}",
      callsLibrary ? "from triton.language.extra import libdevice\n" : "",
      helpers, text);
}

void PythonPrinter::printLaunch() {
  const Launch &launch = program.launch;
  line("# grid=({}), num_warps={}, num_stages={}{}",
       fmt::join(launch.grid, ", "), launch.warps, launch.stages,
       launch.ctas == 1 ? "" : fmt::format(", num_ctas={}", launch.ctas));
  for (const auto &[kind, value] : launch.advice)
    if (info(kind).syntax != AdviceInfo::Syntax::Text)
      line("# {}: {}", info(kind).keyword, value);
  for (const KernelParameter &parameter : signature)
    line("# {}: {}{}{}", parameter.name, parameter.type,
         parameter.divisibleBy16 ? ", divisible by 16" : "",
         parameter.equalTo1 ? ", equal to 1" : "");
  for (const auto &[value, arguments] : fromHost)
    line("# {}: {}, onto {}", names[value],
         descriptorType(program, arguments[0]),
         signature[arguments[0].parameter].name);
}

std::string PythonPrinter::nameFor(std::string_view role, const Op &op) {
  auto [entry, isNew] = ownNames.try_emplace({&op, role});
  if (isNew) {
    entry->second = fmt::format("{}_{}", role, ownNames.size());
    while (llvm::is_contained(names, entry->second))
      entry->second += '_';
  }
  return entry->second;
}

void PythonPrinter::printOps(Ops ops, const Exit &exit, bool isCalled) {
  for (; !ops.empty(); isCalled = false) {
    if (size_t called = isCalled ? 0 : printCall(ops)) {
      ops = ops.drop_front(called);
      continue;
    }
    const Op &op = ops.consume_front();
    if (op.kind != OpKind::If || adviceOf(op, AdviceKind::Branch) != "return") {
      printOp(op);
      printGuard(op, exit);
    } else if (exit.empty()) {
      printCallOf("choose", op, "inline");
    } else {
      return printEarlyReturn(op, ops, exit);
    }
  }
}

void PythonPrinter::printOp(const Op &op) {
  if (!isPrinted(op) || isArgument(op) || printUpdate(op))
    return;
  if (const std::string &phrased = phraseOf(op).text; !phrased.empty())
    line("{}{}{}", list(op.results), op.results.empty() ? "" : " = ", phrased);
  else if (isLoop(op))
    printLoop(op);
  else if (op.kind == OpKind::If)
    printIf(op);
  else if (op.kind == OpKind::Const)
    printConstant(op);
  else
    printCombining(op);
}

/// None ever fires, which the compiler cannot know.
void PythonPrinter::printGuard(const Op &op, const Exit &exit) {
  std::string_view guard = adviceOf(op, AdviceKind::Guard);
  int64_t instances = program.launch.grid[0];
  if (guard == "return" && exit == "return") {
    line("if tl.program_id(0) >= {}:", instances);
    indented([&] { line("return"); });
  } else if (guard == "assert" && op.kind == OpKind::Range && isPrinted(op)) {
    line("tl.device_assert({} - tl.program_id(0) > {}, \"in the grid\")",
         names[op.result()], op.attributes.start - instances);
  } else if (guard == "print" && isPrinted(op) && op.results.size() == 1 &&
             !typeOf(op.result()).isScalar() &&
             !typeOf(op.result()).isWindow() &&
             adviceOf(op, AdviceKind::Call) != "map") {
    line("if tl.program_id(0) >= {}:", instances);
    indented(
        [&] { line("tl.device_print(\"{0}\", {0})", names[op.result()]); });
  }
}

/// As in `total += x`, and `total += tl.dot(a, b)`.
bool PythonPrinter::printUpdate(const Op &op) {
  if (adviceOf(op, AdviceKind::Spell) != "update")
    return false;
  std::string phrased = phraseOf(op).text;
  if (op.kind == OpKind::Dot) {
    std::string accumulator = ", acc=" + operand(op, 2);
    phrased.erase(phrased.find(accumulator), accumulator.size());
    phrased.insert(0, operand(op, 2) + " + ");
  } else if ((op.form() != OpForm::Binary && op.kind != OpKind::AddPtr) ||
             !llvm::StringRef(phrased).starts_with(names[phraseOf(op).uses[0]] +
                                                   " ")) {
    return false;
  }
  auto [first, rest] = llvm::StringRef(phrased).split(' ');
  auto [sign, second] = rest.split(' ');
  line("{} = {}", names[op.result()], first.str());
  line("{} {}= {}", names[op.result()], sign.str(), second.str());
  return true;
}

void PythonPrinter::printCombining(const Op &op) {
  const Block &body = op.regions[0];
  std::string combiner =
      define("combine", op, list(body.arguments), /*isInlined=*/true, [&] {
        printOps(body.ops);
        line("return {}", list(body.yields));
      });
  std::string tiles = list(op.operands);
  line("{} = tl.{}({}, {}, {}{})", list(op.results),
       op.kind == OpKind::Scan ? "associative_scan" : "reduce",
       op.operands.size() == 1 ? tiles : "(" + tiles + ")", op.attributes.axis,
       combiner, op.attributes.reverse ? ", reverse=True" : "");
}

std::string printPython(const Program &program, const Dialect &dialect) {
  return PythonPrinter(program, dialect).print();
}

} // namespace tilefuzz::harness::triton
