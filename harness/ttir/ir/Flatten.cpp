// Inlines calls, and turns branches between blocks into regions.

#include "harness/ttir/ir/Edits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir::ir {
namespace {

/// Each branch gets a copy of the rest of its function, and each call one of
/// its callee, so both need an end.
constexpr int mostDepth = 200;
constexpr int mostOps = 1 << 19;

struct Unbounded {};

/// One inlined call: what the values of its function have become.
struct Frame {
  std::map<ValueId, ValueId> copies;
  /// That of the call, for ops in Triton's standard library, which have none.
  std::shared_ptr<const program::Origin> origin;

  Values of(llvm::ArrayRef<ValueId> values) const {
    Values copied;
    for (ValueId value : values)
      copied.push_back(copies.at(value));
    return copied;
  }
  void bind(const Values &values, const Values &to) {
    for (auto [value, copy] : llvm::zip_equal(values, to))
      copies[value] = copy;
  }
};

class Flattener {
public:
  explicit Flattener(const Module &source)
      : source(source), flat{source.file, source.aliases} {}

  Module run() {
    const Op &entry = *source.entry();
    Frame frame;
    Block body{fresh(entry.body().arguments)};
    Values returned =
        follow(entry.regions[0], 0, body.arguments, frame, body.ops, 0);
    body.ops.push_back({"tt.return", returned});
    flat.root = shell(source.root);
    flat.root.regions = {{{.ops = {shell(entry)}}}};
    flat.root.body().ops[0].regions = {{std::move(body)}};
    return std::move(flat);
  }

private:
  const Module &source;
  Module flat;
  int ops = 0;

  static Op shell(const Op &op) {
    return {.name = op.name,
            .properties = op.properties,
            .attributes = op.attributes,
            .successors = op.successors,
            .location = op.location};
  }

  Values fresh(const Values &like) {
    Values values;
    for (ValueId value : like)
      values.push_back(
          flat.addValue(source.typeOf(value), source.values[value].name));
    return values;
  }

  /// Copies a function from the block `index` on, and gives what it returns.
  Values follow(const Region &function, size_t index, const Values &arguments,
                Frame &frame, std::vector<Op> &into, int depth) {
    if (depth > mostDepth)
      throw Unbounded();
    const Block &block = function[index];
    frame.bind(block.arguments, arguments);
    for (const Op &op : llvm::drop_end(block.ops))
      copy(op, frame, into, depth);
    const Op &end = block.ops.back();
    if (end.name == "cf.br")
      return follow(function, end.successors[0], frame.of(end.operands), frame,
                    into, depth + 1);
    if (end.name == "cf.cond_br")
      return fork(function, end, frame, into, depth + 1);
    if (!end.successors.empty())
      throw Unbounded();
    return frame.of(end.operands);
  }

  Values fork(const Region &function, const Op &branch, Frame &frame,
              std::vector<Op> &into, int depth) {
    const Values operands = frame.of(branch.operands);
    Op choice{"scf.if", {operands[0]}};
    choice.location = branch.location;
    llvm::ArrayRef<ValueId> passed = llvm::ArrayRef(operands).drop_front();
    for (size_t next : branch.successors) {
      size_t count = function[next].arguments.size();
      Block &arm = choice.regions.emplace_back(1).front();
      Values returned = follow(function, next, passed.take_front(count).vec(),
                               frame, arm.ops, depth);
      arm.ops.push_back({"scf.yield", returned});
      passed = passed.drop_front(count);
    }
    for (ValueId yielded : choice.body().ops.back().operands)
      choice.results.push_back(flat.addValue(flat.typeOf(yielded)));
    return into.emplace_back(std::move(choice)).results;
  }

  void inlineCall(const Op &call, const Op &callee, Frame &frame,
                  std::vector<Op> &into, int depth) {
    Frame inner{.origin =
                    call.location.origin ? call.location.origin : frame.origin};
    size_t firstNew = flat.values.size();
    Values returned = follow(callee.regions[0], 0, frame.of(call.operands),
                             inner, into, depth + 1);
    frame.bind(call.results, returned);
    for (auto [result, value] : llvm::zip_equal(call.results, returned))
      if (value >= firstNew && !source.values[result].name.empty())
        flat.values[value].name = source.values[result].name;
  }

  void copy(const Op &op, Frame &frame, std::vector<Op> &into, int depth) {
    if (++ops > mostOps || !op.successors.empty())
      throw Unbounded();
    if (op.name == "tt.call")
      if (const Op *callee = source.function(op.word("callee")))
        return inlineCall(op, *callee, frame, into, depth);
    Op copied = shell(op);
    if (!copied.location.origin)
      copied.location.origin = frame.origin;
    copied.operands = frame.of(op.operands);
    for (const Region &region : op.regions) {
      Region &blocks = copied.regions.emplace_back();
      for (const Block &block : region) {
        Block &body = blocks.emplace_back(fresh(block.arguments));
        frame.bind(block.arguments, body.arguments);
        for (const Op &inner : block.ops)
          copy(inner, frame, body.ops, depth);
      }
    }
    copied.results = fresh(op.results);
    frame.bind(op.results, copied.results);
    into.push_back(std::move(copied));
  }
};

} // namespace

std::optional<Module> flatten(const Module &module) {
  try {
    return Flattener(module).run();
  } catch (const Unbounded &) {
    return std::nullopt;
  }
}

} // namespace tilefuzz::harness::ttir::ir
