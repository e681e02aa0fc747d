// Prints a Program as Triton IR, in the syntax of releases 3.0 and later.

#include "harness/targets/triton/IrExpressions.h"
#include "harness/targets/triton/Printers.h"
#include "program/Advice.h"

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

std::string loopAttributes(const Op &op) {
  const LoopOptions &loop = op.attributes.loop;
  std::vector<std::string> entries;
  if (loop.stages != 0)
    entries.push_back(fmt::format("tt.num_stages = {} : i32", loop.stages));
  if (loop.unroll != 1)
    entries.push_back(
        fmt::format("tt.loop_unroll_factor = {} : i32", loop.unroll));
  if (loop.flatten)
    entries.emplace_back("tt.flatten");
  if (loop.specialize)
    entries.emplace_back("tt.warp_specialize");
  if (!adviceOf(op, AdviceKind::MultiBuffer).empty())
    entries.emplace_back("tt.disallow_acc_multi_buffer");
  if (!adviceOf(op, AdviceKind::Licm).empty())
    entries.emplace_back("llvm.loop_annotation = #llvm.loop_annotation<licm = "
                         "<disable = true, versioningDisable = true>>");
  return dictionary(entries);
}

/// Triton's divisibility is that of the start of each run, so a new length of
/// run needs it stated again.
std::string hintAttributes(const Attributes &promise) {
  std::vector<std::string> entries;
  auto add = [&](std::string_view property, int32_t value) {
    entries.push_back(
        fmt::format("tt.{} = dense<{}> : tensor<1xi32>", property, value));
  };
  if (promise.contiguous > 1)
    add("contiguity", promise.contiguous);
  if (promise.contiguous > 1 || promise.multiple > 1)
    add("divisibility", promise.multiple);
  return dictionary(entries);
}

Values conditionLast(Values values) {
  std::ranges::rotate(values, values.begin() + 1);
  return values;
}

class IrPrinter : IrExpressions {
public:
  IrPrinter(const Program &source, Arch arch, const Dialect &dialect)
      : IrExpressions(source, arch, dialect) {
    walk(program.body, [&](const Op &op) {
      if (op.kind != OpKind::Hint)
        return;
      hints[op.operands[0]] = hintAttributes(op.attributes);
      names[op.result()] = names[op.operands[0]];
    });
  }

  std::string print() {
    std::vector<std::string> arguments;
    Values ones;
    for (auto [parameter, entry] :
         llvm::zip_equal(program.parameters, signature)) {
      if (entry.equalTo1)
        ones.push_back(parameter.value);
      else
        arguments.push_back(fmt::format(
            "{}: {}{}", names[parameter.value], type(parameter.value),
            entry.divisibleBy16 ? " {tt.divisibility = 16 : i32}" : ""));
    }
    for (const HostDescriptor &descriptor : fromHost) {
      arguments.push_back(names[descriptor.value] + ": " +
                          type(descriptor.value));
      // As from the front end, its extents and strides follow it.
      for (std::string_view width : {"i32", "i64"})
        for (int axis = 0; axis < typeOf(descriptor.value).rank(); ++axis)
          arguments.push_back(fmt::format("{}: {}", newName(), width));
    }
    line("module {{");
    ++depth;
    line("tt.func public @kernel({}) {{", fmt::join(arguments, ", "));
    ++depth;
    for (ValueId one : ones)
      line("{} = {}", names[one], constant(typeOf(one), 1));
    printOps(program.body);
    line("tt.return");
    close();
    close();
    return std::move(text);
  }

private:
  /// A hint is no op, but attributes of the one that defines its operand.
  std::map<ValueId, std::string> hints;

  void close(std::string_view suffix = "") {
    --depth;
    line("}}{}", suffix);
  }

  void printOps(const Block &block) {
    for (const Op &op : block.ops) {
      if (op.kind == OpKind::For)
        printFor(op);
      else if (op.kind == OpKind::While)
        printWhile(op);
      else if (op.kind == OpKind::If)
        printIf(op);
      else if (!op.regions.empty())
        printCombining(op);
      else if (op.kind == OpKind::Split && typeOf(op.results[0]).isScalar())
        printSplitIntoScalars(op);
      else if (op.kind != OpKind::Hint && !isArgument(op))
        line("{}{}", assignment(op), withHint(op, expression(op)));
    }
  }

  std::string assignment(const Op &op) const {
    return op.results.empty() ? "" : list(op.results) + " = ";
  }

  /// `legalize` leaves hints only on ops whose attributes precede their type.
  std::string withHint(const Op &op, std::string printed) const {
    if (op.results.size() == 1 && hints.contains(op.result()))
      printed.insert(printed.find(" : "), hints.at(op.result()));
    return printed;
  }

  /// Leaves the braces open.
  void printRegion(const Block &block, std::string_view terminator) {
    ++depth;
    printOps(block);
    if (!block.yields.empty())
      line("{} {} : {}", terminator, list(block.yields), types(block.yields));
  }

  void printLabel(const Block &block) {
    std::vector<std::string> arguments;
    for (ValueId argument : block.arguments)
      arguments.push_back(names[argument] + ": " + type(argument));
    line("^bb0({}):", fmt::join(arguments, ", "));
  }

  void printFor(const Op &op) {
    const ForOperands loop(op);
    std::string head =
        fmt::format("scf.for {} = {} to {} step {}", names[loop.counter],
                    names[loop.from], names[loop.to], names[loop.step]);
    std::vector<std::string> carried;
    for (auto [value, initial] : llvm::zip_equal(loop.carried, loop.initial))
      carried.push_back(names[value] + " = " + names[initial]);
    if (!carried.empty())
      head += fmt::format(" iter_args({}) -> ({})", fmt::join(carried, ", "),
                          types(op.results));
    line("{}{} : i32 {{", assignment(op), head);
    printRegion(loop.body, "scf.yield");
    close(loopAttributes(op));
  }

  /// The first region only tests the condition. As from the front end, that is
  /// carried last: Triton's passes expect each other value at its result's
  /// index.
  void printWhile(const Op &op) {
    Values initial = conditionLast(op.operands);
    std::vector<std::string> tested, bindings;
    for (ValueId value : initial)
      bindings.push_back(tested.emplace_back(newName()) + " = " + names[value]);
    line("{}scf.while ({}) : ({}) -> ({}) {{", assignment(op),
         fmt::join(bindings, ", "), types(initial), types(op.results));
    std::string passed = fmt::format(
        " {} : {}", fmt::join(llvm::drop_end(tested), ", "), types(op.results));
    ++depth;
    line("scf.condition({}){}", tested.back(),
         op.results.empty() ? "" : passed);
    close(" do {");
    Block body = op.regions[0];
    body.yields = conditionLast(body.yields);
    printLabel(body);
    printRegion(body, "scf.yield");
    close();
  }

  void printIf(const Op &op) {
    line("{}scf.if {} -> ({}) {{", assignment(op), names[op.operands[0]],
         types(op.results));
    printRegion(op.regions[0], "scf.yield");
    if (!op.regions[1].ops.empty() || !op.results.empty()) {
      close(" else {");
      printRegion(op.regions[1], "scf.yield");
    }
    close();
  }

  void printCombining(const Op &op) {
    std::string reverse = fmt::format(", reverse = {}", op.attributes.reverse);
    line("{}\"tt.{}\"({}) <{{axis = {} : i32{}}}> ({{", assignment(op),
         name(op.kind), list(op.operands), op.attributes.axis,
         op.kind == OpKind::Scan ? reverse : "");
    printLabel(op.regions[0]);
    printRegion(op.regions[0], fmt::format("tt.{}.return", name(op.kind)));
    close(
        fmt::format(") : ({}) -> ({})", types(op.operands), types(op.results)));
  }

  /// `tt.split` gives only tiles.
  void printSplitIntoScalars(const Op &op) {
    const Type &pair = typeOf(op.operands[0]);
    Type row = pair.withShape({1, 2});
    Type half = pair.withShape({1});
    std::string reshaped = temporary(reshape(names[op.operands[0]], pair, row));
    std::array halves = {newName(), newName()};
    line("{} = tt.split {} : {} -> {}", fmt::join(halves, ", "), reshaped,
         type(row), type(half));
    for (auto [result, tile] : llvm::zip_equal(op.results, halves))
      line("{} = {}", names[result], reduction(tile, half, 0, ""));
  }
};

} // namespace

std::string printIr(const Program &program, Arch arch, const Dialect &dialect) {
  return IrPrinter(program, arch, dialect).print();
}

std::string printLaunchComment(const program::Launch &launch, Arch arch) {
  return fmt::format("{} grid({}) warps({}) stages({}) ctas({}){}\n",
                     launchMark.str(), fmt::join(launch.grid, ", "),
                     launch.warps, launch.stages, launch.ctas,
                     arch ? " arch(" + arch.name() + ")" : "");
}

} // namespace tilefuzz::harness::triton
