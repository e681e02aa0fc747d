// Folds constants and merges duplicate ops.

#include "program/edit/Cleanups.h"

#include "program/edit/Rewrite.h"

#include <llvm/ADT/Hashing.h>

#include <unordered_map>

namespace tilefuzz::program {
namespace {

/// An integer op that index arithmetic is made of.
struct Arithmetic {
  OpKind kind;
  /// On the right it changes nothing, nor on the left if the op commutes.
  int64_t neutral;
  bool commutes;
  /// Gives nothing where the op is undefined.
  std::optional<int64_t> (*compute)(int64_t, int64_t);
};

template <typename Operator>
std::optional<int64_t> wrapping(int64_t x, int64_t y) {
  return static_cast<int64_t>(Operator()(uint64_t(x), uint64_t(y)));
}

std::optional<int64_t> quotient(int64_t x, int64_t y) {
  return y > 0 ? std::optional(x / y) : std::nullopt;
}

constexpr auto arithmetic = std::to_array<Arithmetic>({
    {OpKind::Add, 0, true, wrapping<std::plus<>>},
    {OpKind::Sub, 0, false, wrapping<std::minus<>>},
    {OpKind::Mul, 1, true, wrapping<std::multiplies<>>},
    {OpKind::Div, 1, false, quotient},
});

class Folder {
public:
  explicit Folder(Program &program)
      : program(program), literals(program.values.size()) {}

  void run() {
    auto rename = [&](ValueId &use) { use = renamed(renaming, use); };
    rewriteOps(program.body, [&](Op &op, std::vector<Op> &) {
      llvm::for_each(op.operands, rename);
      if (op.results.size() != 1 || !op.regions.empty())
        return true;
      fold(op);
      if (op.kind == OpKind::Const)
        literals[op.result()] = op.attributes.literal;
      return !renaming.contains(op.result());
    });
    forEachUse(program.body, rename);
  }

private:
  Program &program;
  std::vector<std::optional<Bits>> literals;
  Renaming renaming;

  std::optional<int64_t> integer(ValueId value) const {
    DType dtype = program.typeOf(value).dtype;
    if (!literals[value] || !isInteger(dtype))
      return std::nullopt;
    int64_t number = decodeInteger(dtype, *literals[value]);
    // The upper half of u64 does not fit.
    if (isUnsigned(dtype) && number < 0)
      return std::nullopt;
    return number;
  }

  void makeInteger(Op &op, int64_t value) const {
    makeConstant(op, encodeInteger(program.typeOf(op.result()).dtype, value));
  }

  void fold(Op &op) {
    const Type &type = program.typeOf(op.result());
    bool onlyMoves = llvm::is_contained(
        {OpForm::Splat, OpForm::Expand, OpForm::Broadcast}, op.form());
    if (op.form() == OpForm::Range && type.elements() == 1)
      makeInteger(op, op.attributes.start);
    else if (onlyMoves && literals[op.operands[0]])
      makeConstant(op, *literals[op.operands[0]]);
    else if ((onlyMoves && program.typeOf(op.operands[0]) == type) ||
             movesNowhere(op))
      renaming[op.result()] = op.operands[0];
    else if (op.form() == OpForm::Cast && integer(op.operands[0]) &&
             dtypes::integers.contains(type.dtype))
      makeInteger(op, *integer(op.operands[0]));
    else if (op.form() == OpForm::Binary)
      foldArithmetic(op);
  }

  bool movesNowhere(const Op &op) const {
    return (op.form() == OpForm::AddPtr || op.form() == OpForm::Advance) &&
           llvm::all_of(llvm::drop_begin(op.operands),
                        [&](ValueId offset) { return integer(offset) == 0; });
  }

  void foldArithmetic(Op &op) {
    const auto *rule = llvm::find_if(
        arithmetic, [&](const Arithmetic &row) { return row.kind == op.kind; });
    if (rule == arithmetic.end())
      return;
    std::optional<int64_t> x = integer(op.operands[0]);
    std::optional<int64_t> y = integer(op.operands[1]);
    if (auto result = x && y ? rule->compute(*x, *y) : std::nullopt)
      makeInteger(op, *result);
    else if (op.kind == OpKind::Mul && (x == 0 || y == 0))
      makeInteger(op, 0);
    else if (y == rule->neutral)
      renaming[op.result()] = op.operands[0];
    else if (x == rule->neutral && rule->commutes)
      renaming[op.result()] = op.operands[1];
  }
};

/// Ops by a hash that twins share.
using Visible = std::unordered_multimap<size_t, const Op *>;

size_t hashOf(const Op &op) {
  return llvm::hash_combine(op.kind, llvm::hash_combine_range(op.operands),
                            op.attributes.literal, op.attributes.start);
}

/// `visible` holds the ops of the enclosing blocks that `block` may use, and is
/// left as it was.
void mergeIn(const Program &program, Block &block, Visible &visible,
             Renaming &renaming) {
  auto rename = [&](ValueId &use) { use = renamed(renaming, use); };
  auto findTwin = [&](const Op &op) {
    auto [first, last] = visible.equal_range(hashOf(op));
    auto twin = std::find_if(first, last, [&](const auto &entry) {
      const Op &other = *entry.second;
      return other.kind == op.kind && other.operands == op.operands &&
             other.attributes == op.attributes &&
             program.typeOf(other.result()) == program.typeOf(op.result());
    });
    return twin == last ? visible.end() : twin;
  };
  std::vector<const Op *> added;
  for (Op &op : block.ops) {
    llvm::for_each(op.operands, rename);
    Visible none;
    for (Block &region : op.regions)
      mergeIn(program, region, hasCombiner(op) ? none : visible, renaming);
    if (op.results.size() != 1 || !op.regions.empty() || hasEffect(op))
      continue;
    if (auto twin = findTwin(op); twin != visible.end())
      renaming[op.result()] = twin->second->result();
    else
      added.push_back(visible.emplace(hashOf(op), &op)->second);
  }
  llvm::for_each(block.yields, rename);
  for (const Op *op : added)
    visible.erase(findTwin(*op));
}

} // namespace

void foldConstants(Program &program) { Folder(program).run(); }

void mergeDuplicates(Program &program) {
  Renaming renaming;
  Visible visible;
  mergeIn(program, program.body, visible, renaming);
}

} // namespace tilefuzz::program
