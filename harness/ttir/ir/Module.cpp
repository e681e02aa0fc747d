// Looks things up in the tree, and in the text of its types and attributes.

#include "harness/ttir/ir/Module.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::ttir::ir {

using llvm::StringRef;

std::optional<StringRef> Op::find(std::string_view key) const {
  for (const Dictionary *dictionary : {&properties, &attributes})
    if (auto entry = dictionary->find(key); entry != dictionary->end())
      return entry->second;
  return std::nullopt;
}

std::optional<int64_t> Op::number(std::string_view key) const {
  StringRef text = find(key).value_or("");
  text.consume_front("dense<");
  int64_t value = 0;
  return text.consumeInteger(10, value) ? std::nullopt : std::optional(value);
}

llvm::SmallVector<int, 4> Op::numbers(std::string_view key) const {
  llvm::SmallVector<int, 4> items;
  for (StringRef item :
       llvm::split(find(key).value_or("").split(':').second, ','))
    if (int value = 0; llvm::to_integer(item.trim(" >"), value, 10))
      items.push_back(value);
  return items;
}

StringRef Op::word(std::string_view key) const {
  return find(key).value_or("").ltrim('@').trim('"');
}

ValueId Module::addValue(std::string type, std::string name) {
  values.push_back({std::move(type), std::move(name)});
  return static_cast<ValueId>(values.size() - 1);
}

template <typename OpT, typename Predicate>
static OpT *findFunction(OpT &root, Predicate isWanted) {
  for (auto &block : root.regions.front())
    for (auto &op : block.ops)
      if (op.name == "tt.func" && !op.regions[0].empty() && isWanted(op))
        return &op;
  return nullptr;
}

static bool isPublic(const Op &function) {
  return function.word("sym_visibility") != "private";
}

const Op *Module::entry() const { return findFunction(root, isPublic); }
Op *Module::entry() { return findFunction(root, isPublic); }

const Op *Module::function(StringRef name) const {
  return findFunction(
      root, [&](const Op &op) { return op.word("sym_name") == name; });
}

std::vector<const Op *> definitions(const Module &module) {
  std::vector<const Op *> ops(module.values.size());
  walk(module.root, [&](const Op &op) {
    for (ValueId result : op.results)
      ops[result] = &op;
  });
  return ops;
}

std::vector<int> countUses(const Module &module) {
  std::vector<int> uses(module.values.size());
  walk(module.root, [&](const Op &op) {
    for (ValueId operand : op.operands)
      ++uses[operand];
  });
  return uses;
}

void replaceUses(Op &within, ValueId old, ValueId replacement) {
  walk(within,
       [&](Op &op) { std::ranges::replace(op.operands, old, replacement); });
}

Shaped::Shaped(StringRef type) : element(type) {
  if (!type.consume_front("tensor<") || !type.consume_back(">"))
    return;
  for (int64_t extent = 0; !type.consumeInteger(10, extent);
       type.consume_front("x"))
    shape.push_back(extent);
  // The comma of `!tt.ptr<f32, 1>` belongs to the element.
  size_t end = type.find(',', type.starts_with("!") ? type.find('>') : 0);
  element = type.substr(0, end);
  encoding = type.substr(end);
}

std::optional<Shaped> windowOf(llvm::StringRef type) {
  if (!type.consume_front("!tt.tensordesc<"))
    return std::nullopt;
  return Shaped(type.starts_with("tensor<") ? type.drop_back().str()
                                            : "tensor<" + type.str());
}

std::optional<std::string> Shaped::pointee() const {
  StringRef inner = element;
  if (!inner.consume_front("!tt.ptr<") || !inner.consume_back(">"))
    return std::nullopt;
  inner.consume_back(", 1");
  return inner.str();
}

std::string Shaped::with(StringRef otherElement) const {
  if (shape.empty())
    return otherElement.str();
  return fmt::format("tensor<{}x{}{}>", fmt::join(shape, "x"),
                     std::string_view(otherElement), encoding);
}

} // namespace tilefuzz::harness::ttir::ir
