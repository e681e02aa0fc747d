// The operations of `atom`, `red` and `cp.reduce`.

#include "emulator/instructions/Update.h"

#include "emulator/instructions/Lanewise.h"
#include "emulator/numerics/Double.h"

namespace tilefuzz::emulator {
namespace {

constexpr Choice<Update> updates[] = {
    {"add", Update::Add},  {"min", Update::Min},       {"max", Update::Max},
    {"and", Update::And},  {"or", Update::Or},         {"xor", Update::Xor},
    {"cas", Update::Swap}, {"exch", Update::Exchange}, {"inc", Update::Inc},
    {"dec", Update::Dec},
};

uint64_t updateInteger(Update update, Type type, uint64_t old, uint64_t operand,
                       uint64_t replacement) {
  switch (update) {
  case Update::Add:
    return old + operand;
  case Update::Min:
    return isLess(type, operand, old) ? operand : old;
  case Update::Max:
    return isLess(type, old, operand) ? operand : old;
  case Update::And:
    return old & operand;
  case Update::Or:
    return old | operand;
  case Update::Xor:
    return old ^ operand;
  case Update::Exchange:
    return operand;
  case Update::Swap:
    return old == operand ? replacement : old;
  case Update::Inc:
    return old >= operand ? 0 : old + 1;
  case Update::Dec:
    return old == 0 || old > operand ? operand : old - 1;
  }
  __builtin_unreachable();
}

uint64_t updateFloat(Update update, FloatMode mode, uint64_t old,
                     uint64_t operand) {
  Type type = mode.type;
  uint64_t result = 0;
  for (unsigned i = 0; i < type.count; ++i) {
    uint64_t a = type.element(old, i), b = type.element(operand, i);
    double sum = mode.decode(a) + mode.decode(b);
    uint64_t element =
        update != Update::Add
            ? floatExtreme(*type.format, update == Update::Max, a, b)
        : type.is(f64) ? propagateNaN(sum, {a, b})
                       : mode.encode(sum);
    result |= element << i * type.elementBits();
  }
  return result;
}

} // namespace

Update takeUpdate(Decoder &d) {
  return d.need(d.choose(updates), "an operation");
}

bool isDefinedFor(Update update, Type type) {
  return type.bits >= 16 && (!type.isFloat() || update <= Update::Max);
}

uint64_t updated(Update update, FloatMode mode, uint64_t old, uint64_t operand,
                 uint64_t replacement) {
  Type type = mode.type;
  old = type.extend(old);
  operand = type.extend(operand);
  return type.isFloat()
             ? updateFloat(update, mode, old, operand)
             : updateInteger(update, type, old, operand, replacement);
}

} // namespace tilefuzz::emulator
