// Integer atomics commute exactly. Float ones are one sum with the contents.

#include "oracle/Atomics.h"

#include "oracle/IntegerArithmetic.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using program::OpKind;

OpKind combinedBy(OpKind atomic) {
  static const std::map<OpKind, OpKind> table = {
      {OpKind::AtomicAdd, OpKind::Add}, {OpKind::AtomicMin, OpKind::Min},
      {OpKind::AtomicMax, OpKind::Max}, {OpKind::AtomicAnd, OpKind::And},
      {OpKind::AtomicOr, OpKind::Or},   {OpKind::AtomicXor, OpKind::Xor}};
  return table.at(atomic);
}

void Atomics::apply(OpKind kind, const Store &update,
                    const program::Bytes &initial) {
  const Tile &value = update.value;
  DType dtype = value.type.dtype;
  OpKind operation = combinedBy(kind);
  update.access.forEach([&](int64_t lane, int64_t offset) {
    Total &total = totals[offset];
    if (total.updates++ == 0) {
      Bits bits = readElement(initial, dtype, offset);
      if (value.floats)
        total.sum =
            OpenSum::of(Enclosure::exactly(decodeFloat(dtype, bits)), dtype);
      else
        total.integer = Range::exactly(decodeInteger(dtype, bits));
    }
    total.location = update.location;
    if (value.floats)
      total.sum += OpenSum::of(value.floats[lane], dtype);
    else
      total.integer =
          accumulate(operation, total.integer, value.integers[lane], dtype);
  });
}

Enclosure Atomics::Total::floatResults() const {
  if (sum.dtype != DType::F32 || sum.quantum >= singleFormat.leastExponent)
    return sum.close();
  // Each term and each partial sum may be a subnormal that is flushed.
  double lost = double(2 * updates + 1) * singleFormat.leastNormal();
  OpenSum flushed = sum;
  flushed.low = addDown(sum.low, -lost);
  flushed.high = addUp(sum.high, lost);
  return flushed.close();
}

std::vector<Store> Atomics::outcomes(size_t buffer, DType dtype) const {
  std::map<int, std::vector<int64_t>> offsetsByLine;
  for (const auto &[offset, total] : totals)
    offsetsByLine[total.location.line].push_back(offset);
  std::vector<Store> stores;
  for (std::vector<int64_t> &offsets : llvm::make_second_range(offsetsByLine)) {
    llvm::sort(offsets);
    program::Shape shape = {int64_t(offsets.size())};
    auto places = Lanes<Range>::generate(
        shape[0], [&](int64_t lane) { return Range::exactly(offsets[lane]); });
    Tile value{program::Type::number(dtype, shape)};
    if (isFloat(dtype))
      value.floats = mapLanes(
          [&](const Range &place) {
            return totals.at(place.low).floatResults();
          },
          places);
    else
      value.integers = mapLanes(
          [&](const Range &place) { return totals.at(place.low).integer; },
          places);
    stores.push_back(
        {{buffer, shape, places, Lanes<Range>::uniform(Range::exactly(1))},
         value,
         totals.at(offsets.front()).location});
  }
  return stores;
}

} // namespace tilefuzz::oracle
