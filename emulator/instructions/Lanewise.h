// Turns a function of one lane's operands into a loop over the warp.
//
// The loops cover inactive lanes too, so that they vectorise. The function must
// therefore be defined for any operands.

#pragma once

#include "emulator/instructions/Families.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {

/// Emits `result = function(sources...)`, all read and written as `T`, which
/// has 32 or 64 bits. This is the fast way, for the commonest instructions.
template <class T, class Function, class... Sources>
void emitLanewise(Decoder &d, Function function, Register result,
                  Sources... sources) {
  d.emit([=](Warp &warp) {
    std::array<std::make_unsigned_t<T>, warpSize> values;
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] = function(warp.get<T>(sources, lane)...);
    warp.write(result, values);
  });
}

/// Reads a result and `Arity` sources of `type`, and calls `use` with them.
template <size_t Arity, class Use>
void withOperands(Decoder &d, Type type, Use use) {
  std::array<Register, Arity + 1> operands = {d.result(type)};
  for (size_t i = 1; i <= Arity; ++i)
    operands[i] = d.source(type);
  std::apply(use, operands);
}

/// Emits `function` on `Arity` sources of `type`, for operations whose low bits
/// do not depend on the operands' higher ones.
template <size_t Arity, class Function>
void emitModular(Decoder &d, Type type, Function function) {
  withOperands<Arity>(d, type, [&](auto... operands) {
    if (type.isWide())
      emitLanewise<uint64_t>(d, function, operands...);
    else
      emitLanewise<uint32_t>(d, function, operands...);
  });
}

/// Reads a result and one source for each of `types`, and emits `function` on
/// the sources extended to 64 bits. One copy of it serves every width.
template <class Function, class... Types>
void emitExtended(Decoder &d, Function function, Type resultType,
                  Types... types) {
  Register result = d.result(resultType);
  std::array sources{std::pair<Register, Type>(d.source(types), types)...};
  d.emit([=](Warp &warp) {
    auto compute = [&](const auto &...operands) {
      WideLanes values;
      for (unsigned lane = 0; lane < warpSize; ++lane)
        values[lane] = function(operands[lane]...);
      warp.write(result, values);
    };
    std::apply(
        [&](auto... each) { compute(warp.read(each.first, each.second)...); },
        sources);
  });
}

/// The next type, which must be an integer or bits of 16 to 64.
inline Type integerType(Decoder &d) {
  Type type = d.type();
  d.check(!type.isFloat() && type.bits >= 16);
  return type;
}

/// Compares values that `type.extend` has widened.
inline bool isLess(Type type, uint64_t a, uint64_t b) {
  return type.isSigned() ? int64_t(a) < int64_t(b) : a < b;
}

} // namespace tilefuzz::emulator
