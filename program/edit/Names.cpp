// Names values after their ops and buffers.

#include "program/edit/Names.h"

#include <map>

namespace tilefuzz::program {
namespace {

/// `v` and a number, as the printer makes them, or a cast's `as_` and a dtype,
/// which may have changed since.
bool isMadeUp(llvm::StringRef name) {
  if (name.consume_front("as_"))
    return dtypeNamed(name.split('_').first).has_value();
  return name.empty() ||
         (name.consume_front("v") && !name.empty() &&
          llvm::all_of(name, [](char c) { return llvm::isDigit(c); }));
}

class Namer {
public:
  explicit Namer(Program &program) : program(program), graph(program) {
    for (ValueId value : graph.values) {
      if (isMadeUp(nameOf(value)))
        nameOf(value).clear();
      taken.insert(nameOf(value));
    }
  }

  void run() {
    for (const Op *store : graph.stores)
      give(graph.bufferOf(store->operands[0]).value, "out");
    for (const Parameter &parameter : program.parameters)
      give(parameter.value,
           firstFree(program.isBuffer(parameter) ? "abcdefgh" : "nmst"));
    walk(program.body, [&](const Op &op) { nameAroundRegions(op); });
    walk(program.body, [&](const Op &op) {
      if (op.form() == OpForm::AddPtr)
        give(op.operands[1], "offsets");
      if (std::optional<ValueId> mask = maskOf(op))
        give(*mask, "mask");
    });
    walk(program.body, [&](const Op &op) { nameResultsAndConstants(op); });
  }

private:
  Program &program;
  Graph graph;
  std::set<std::string> taken;
  /// For each stem, how many of its names are known to be taken.
  std::map<std::string, int> tried;

  std::string &nameOf(ValueId value) { return program.values[value].name; }

  std::string firstFree(std::string_view letters) const {
    for (char letter : letters)
      if (!taken.contains({letter}))
        return {letter};
    return {letters.front()};
  }

  void give(ValueId value, const std::string &stem) {
    while (nameOf(value).empty()) {
      int count = ++tried[stem];
      std::string name = count == 1 ? stem : fmt::format("{}_{}", stem, count);
      if (taken.insert(name).second)
        nameOf(value) = name;
    }
  }

  void nameAroundRegions(const Op &op) {
    if (op.kind == OpKind::For)
      give(ForOperands(op).counter, firstFree("ijk"));
    if (isLoop(op))
      for (ValueId carried : Carries(op).carried)
        give(carried, "carried");
    if (hasCombiner(op))
      for (auto [index, argument] : llvm::enumerate(op.regions[0].arguments))
        give(argument, index < op.results.size() ? "left" : "right");
  }

  /// The operands but for extents, strides, offsets and bounds.
  static Values operandsNeedingNames(const Op &op) {
    llvm::ArrayRef<ValueId> operands = op.operands;
    if (op.form() == OpForm::For)
      return Values(operands.drop_front(3));
    if (picksRows(op.kind))
      return Values(operands.drop_back());
    if (op.form() == OpForm::StoreDesc)
      return Values(operands.take_front(2));
    if (llvm::is_contained({OpForm::BlockPtr, OpForm::Advance,
                            OpForm::Descriptor, OpForm::LoadDesc},
                           op.form()))
      return {};
    return op.operands;
  }

  /// Constants are named where a number cannot stand, since the printer writes
  /// only nameless ones as numbers.
  void nameResultsAndConstants(const Op &op) {
    Values named = operandsNeedingNames(op);
    for (const Block &region : op.regions)
      named.append(region.yields);
    for (ValueId value : named)
      if (const Op *source = graph.definition(value);
          source && source->kind == OpKind::Const)
        give(value, constantStem(*source));
    if (op.kind != OpKind::Const)
      for (ValueId result : op.results)
        give(result, stemOf(op, program.typeOf(result)));
  }

  std::string constantStem(const Op &op) const {
    std::string text =
        formatElement(program.typeOf(op.result()).dtype, op.attributes.literal);
    if (llvm::StringRef(text).find_first_of(".+") != llvm::StringRef::npos)
      return "constant";
    llvm::erase(text, '-');
    if (!llvm::isDigit(text.front()))
      return text;
    return text == "0" ? "zero" : "c" + text;
  }

  std::string stemOf(const Op &op, const Type &type) {
    auto afterBuffer = [&](std::string_view role) {
      return fmt::format("{}_{}", nameOf(graph.bufferOf(op.operands[0]).value),
                         role);
    };
    if (isLoop(op))
      return "last";
    if (op.kind == OpKind::If)
      return "chosen";
    if (isLoad(op))
      return afterBuffer(type.isScalar() ? "value" : "tile");
    if (type.isWindow())
      return afterBuffer(type.isDescriptor() ? "desc" : "block");
    if (type.isPointer())
      return afterBuffer(op.form() == OpForm::AddPtr ? "ptrs" : "base");
    if (op.form() == OpForm::Cast)
      return fmt::format("as_{}", name(type.dtype));
    if (op.form() == OpForm::ProgramId)
      return "pid";
    return std::string(name(op.kind));
  }
};

} // namespace

void nameValues(Program &program) { Namer(program).run(); }

} // namespace tilefuzz::program
