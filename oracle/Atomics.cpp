// Integer atomics commute exactly. Float adds are one sum with the contents.

#include "oracle/Atomics.h"

#include "oracle/FloatArithmetic.h"
#include "oracle/IntegerArithmetic.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using program::OpKind;

OpKind combinedBy(OpKind atomic) {
  static const std::map<OpKind, OpKind> table = {
      {OpKind::AtomicAdd, OpKind::Add}, {OpKind::AtomicMin, OpKind::Min},
      {OpKind::AtomicMax, OpKind::Max}, {OpKind::AtomicAnd, OpKind::And},
      {OpKind::AtomicOr, OpKind::Or},   {OpKind::AtomicXor, OpKind::Xor}};
  return table.at(throughPointers(atomic));
}

static Cell combined(OpKind kind, const Cell &before, const Cell &operand,
                     const Range &expected, DType dtype) {
  if (kind == OpKind::AtomicXchg)
    return operand;
  if (kind == OpKind::AtomicCas) {
    Range matches = compare(OpKind::Eq, before.integer, expected, dtype);
    if (!matches.isExact())
      return before | operand;
    return matches.low ? operand : before;
  }
  if (isInteger(dtype))
    return {.integer = accumulate(combinedBy(kind), before.integer,
                                  operand.integer, dtype)};
  // Targets compare the bits, so a NaN wins or loses by its sign.
  auto choose = [&](bool keepsNaN) {
    return extreme(combinedBy(kind), before.real, operand.real,
                   Format::of(dtype), keepsNaN);
  };
  return {.real = choose(false) | choose(true)};
}

void Atomics::apply(const program::Op &op, int64_t offset, const Cell &before,
                    const Cell &operand, const Range &expected) {
  if (throughPointers(op.kind) != OpKind::AtomicAdd || isInteger(dtype))
    return assign(offset, combined(op.kind, before, operand, expected, dtype),
                  op.location);
  Total &total = totals[offset];
  if (total.adds++ == 0)
    total.sum = OpenSum::of(before.real, dtype);
  total.sum += OpenSum::of(operand.real, dtype);
  total.location = op.location;
}

void Atomics::assign(int64_t offset, const Cell &contents,
                     const program::Location &location) {
  totals[offset] = {.contents = contents, .location = location};
}

Enclosure Atomics::Total::sumResults() const {
  if (sum.dtype != DType::F32 || sum.quantum >= singleFormat.leastExponent)
    return sum.close();
  // Each term and each partial sum may be a subnormal that is flushed.
  double lost = double(2 * adds + 1) * singleFormat.leastNormal();
  OpenSum flushed = sum;
  flushed.low = addDown(sum.low, -lost);
  flushed.high = addUp(sum.high, lost);
  return flushed.close();
}

Cell Atomics::contentsAt(int64_t offset) const {
  const Total &total = totals.at(offset);
  return total.adds > 0 ? Cell{.real = total.sumResults()} : total.contents;
}

std::vector<Store> Atomics::outcomes(size_t buffer) const {
  std::map<int, std::vector<int64_t>> offsetsByLine;
  for (const auto &[offset, total] : totals)
    offsetsByLine[total.location.line].push_back(offset);
  std::vector<Store> stores;
  for (std::vector<int64_t> &offsets : llvm::make_second_range(offsetsByLine)) {
    llvm::sort(offsets);
    Access access = Access::toEach(buffer, offsets);
    Tile value =
        tileOfCells(program::Type::number(dtype, access.shape),
                    [&](int64_t lane) { return contentsAt(offsets[lane]); });
    stores.push_back({access, value, totals.at(offsets.front()).location});
  }
  return stores;
}

} // namespace tilefuzz::oracle
