// Prints the tree in MLIR's generic form, for Triton to parse.

#include "harness/ttir/ir/Generic.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir::ir {
namespace {

template <typename Range, typename Spell>
std::string list(const Range &items, Spell spell) {
  return llvm::join(llvm::map_range(items, spell), ", ");
}

std::string entries(const Dictionary &dictionary) {
  return list(dictionary, [](const auto &entry) {
    return entry.second.empty() ? entry.first
                                : entry.first + " = " + entry.second;
  });
}

class Printer {
public:
  explicit Printer(const Module &module) : module(module) {}

  std::string print() {
    text = module.aliases;
    printOp(module.root);
    return std::move(text);
  }

private:
  const Module &module;
  std::string text;
  /// In the order of first mention, so that equal trees give equal texts.
  std::map<ValueId, size_t> numbers;

  std::string name(ValueId value) {
    return fmt::format(
        "%{}", numbers.try_emplace(value, numbers.size()).first->second);
  }
  std::string names(const Values &values) {
    return list(values, [&](ValueId value) { return name(value); });
  }
  std::string types(const Values &values) const {
    return list(values, [&](ValueId value) { return module.typeOf(value); });
  }
  static std::string label(size_t block) { return fmt::format("^bb{}", block); }

  void printRegion(const Region &region) {
    text += "{\n";
    for (auto [index, block] : llvm::enumerate(region)) {
      text += fmt::format("{}({}):\n", label(index),
                          list(block.arguments, [&](ValueId value) {
                            return name(value) + ": " + module.typeOf(value);
                          }));
      for (const Op &op : block.ops)
        printOp(op);
    }
    text += '}';
  }

  void printOp(const Op &op) {
    if (!op.results.empty())
      text += names(op.results) + " = ";
    text += fmt::format("\"{}\"({})", op.name, names(op.operands));
    if (!op.successors.empty())
      text += fmt::format("[{}]", list(op.successors, label));
    if (!op.properties.empty())
      text += fmt::format(" <{{{}}}>", entries(op.properties));
    for (auto [index, region] : llvm::enumerate(op.regions)) {
      text += index == 0 ? " (" : ", ";
      printRegion(region);
    }
    if (!op.regions.empty())
      text += ')';
    if (!op.attributes.empty())
      text += fmt::format(" {{{}}}", entries(op.attributes));
    text +=
        fmt::format(" : ({}) -> ({})\n", types(op.operands), types(op.results));
  }
};

} // namespace

std::string printGeneric(const Module &module) {
  return Printer(module).print();
}

} // namespace tilefuzz::harness::ttir::ir
