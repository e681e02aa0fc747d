// Recognises the usual combiners by their structure, and applies any to tiles.

#include "oracle/Combiner.h"

#include "oracle/Breaches.h"
#include "oracle/Ops.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

Combiner::Combiner(const Program &program, const Block &body) : body(body) {
  llvm::SmallDenseMap<ValueId, ValueId> numbers;
  auto renumber = [&](Values &values) {
    for (ValueId &value : values) {
      auto [entry, isNew] = numbers.try_emplace(value, dtypes.size());
      if (isNew)
        dtypes.push_back(program.typeOf(value).dtype);
      value = entry->second;
    }
  };
  renumber(this->body.arguments);
  for (Op &op : this->body.ops) {
    renumber(op.operands);
    renumber(op.results);
  }
  renumber(this->body.yields);
}

const Op *Combiner::definition(ValueId value) const {
  size_t arguments = body.arguments.size();
  return value < arguments ? nullptr : &body.ops[value - arguments];
}

/// Whether `op` starts with these two operands, in either order.
static bool takes(const Op &op, ValueId x, ValueId y) {
  return std::minmax(op.operands[0], op.operands[1]) == std::minmax(x, y);
}

bool Combiner::isOpOn(ValueId value, OpKind kind, ValueId x, ValueId y) const {
  const Op *op = definition(value);
  return op && op->kind == kind && takes(*op, x, y);
}

std::optional<OpKind> Combiner::simpleOp(size_t part) const {
  using enum OpKind;
  for (OpKind kind : {Add, Mul, Min, Max, And, Or, Xor})
    if (isOpOn(body.yields[part], kind, part, laterSide(part)))
      return kind;
  return std::nullopt;
}

/// As in `where(a > b | a != a, a, b)`.
std::optional<OpKind> Combiner::extremeThatKeepsNaN(size_t part) const {
  using enum OpKind;
  const Op *choice = definition(body.yields[part]);
  if (!choice || choice->kind != Where || !isFloat(dtypes[part]))
    return std::nullopt;
  ValueId kept = choice->operands[1], other = choice->operands[2];
  const Op *either = definition(choice->operands[0]);
  if (!either || either->kind != Or ||
      std::minmax<ValueId>({kept, other}) !=
          std::pair<ValueId, ValueId>(part, laterSide(part)))
    return std::nullopt;
  for (size_t side : {0, 1})
    if (const Op *order = definition(either->operands[side]);
        order && order->operands == Values{kept, other} &&
        (order->kind == Gt || order->kind == Lt) &&
        isOpOn(either->operands[1 - side], Ne, kept, kept))
      return order->kind == Gt ? Max : Min;
  return std::nullopt;
}

bool Combiner::isRecurrence(size_t part) const {
  size_t rate = 1 - part;
  const Op *last = definition(body.yields[part]);
  if (parts() != 2 || !isFloat(dtypes[part]) || !last ||
      simpleOp(rate) != OpKind::Mul)
    return false;
  if (last->kind == OpKind::Fma)
    return takes(*last, part, laterSide(rate)) &&
           last->operands[2] == laterSide(part);
  return last->kind == OpKind::Add &&
         llvm::any_of(last->operands, [&](ValueId kept) {
           return isOpOn(kept, OpKind::Mul, part, laterSide(rate)) &&
                  takes(*last, kept, laterSide(part));
         });
}

static bool isRounding(const Op &op, llvm::ArrayRef<DType> dtypes) {
  using enum OpKind;
  DType to = dtypes[op.result()];
  if (op.kind == Cast && isFloat(to)) {
    DType from = dtypes[op.operands[0]];
    return bitWidth(to) < 32 || bitWidth(from) >= bitWidth(to);
  }
  return isFloat(to) &&
         !llvm::is_contained({Const, Min, Max, Clamp, Neg, Abs, Floor, Ceil,
                              Trunc, Round, Rint, Where, Bitcast},
                             op.kind);
}

bool Combiner::rounds(size_t part) const {
  std::vector<bool> isSeen(dtypes.size());
  for (Values pending = {body.yields[part]}; !pending.empty();) {
    ValueId value = pending.pop_back_val();
    if (isSeen[value])
      continue;
    isSeen[value] = true;
    const Op *op = definition(value);
    if (op && isRounding(*op, dtypes))
      return true;
    // An argument may be what an earlier application yielded.
    pending.append(op ? op->operands : Values{body.yields[value % parts()]});
  }
  return false;
}

bool Combiner::comparesFloats() const {
  return llvm::any_of(body.ops, [&](const Op &op) {
    return !op.operands.empty() && isFloat(dtypes[op.operands[0]]) &&
           isInteger(dtypes[op.result()]);
  });
}

Parts Combiner::apply(const Parts &earlier, const Parts &later,
                      const Contract &contract) const {
  std::vector<Tile> values = earlier;
  llvm::append_range(values, later);
  for (const Op &op : body.ops) {
    DType dtype = dtypes[op.result()];
    values.push_back(op.kind == OpKind::Const
                         ? Tile::exactly(earlier.front().type.withDType(dtype),
                                         op.attributes.literal)
                         : lanewise(op, values, dtype, contract));
    if (std::optional<UndefinedOp> breach =
            findBreach(op, values, values.back()))
      throw std::move(*breach);
  }
  Parts results;
  for (ValueId value : body.yields)
    results.push_back(values[value]);
  return results;
}

} // namespace tilefuzz::oracle
