// Instructions whose last bits the ISA leaves open.
//
// They return the nearest value to the true one, which is inside every error
// bound, except where the ISA prescribes something else.

#include "emulator/instructions/Approximate.h"

#include "emulator/instructions/FloatMode.h"
#include "emulator/instructions/Lanewise.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::emulator {
namespace {

/// `div.approx` multiplies by a reciprocal, which is flushed if subnormal.
double divideByReciprocal(double a, double b, double) {
  return std::abs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b;
}

struct Approximation {
  std::string_view mnemonic;
  std::string_view modifier;
  unsigned arity;
  /// The widths of the elements that it takes, or-ed together.
  unsigned widths;
  RealFunction function;
};

#define OF_A(expression) [](double a, double, double) { return expression; }
constexpr Approximation approximations[] = {
    {"div", "full", 2, 32, [](double a, double b, double) { return a / b; }},
    {"div", "approx", 2, 32, divideByReciprocal},
    {"rcp", "approx", 1, 32 | 64, OF_A(1 / a)},
    {"sqrt", "approx", 1, 32, OF_A(std::sqrt(a))},
    {"rsqrt", "approx", 1, 32 | 64, OF_A(1 / std::sqrt(a))},
    {"ex2", "approx", 1, 16 | 32, OF_A(std::exp2(a))},
    {"lg2", "approx", 1, 32, OF_A(std::log2(a))},
    {"sin", "approx", 1, 32, OF_A(std::sin(a))},
    {"cos", "approx", 1, 32, OF_A(std::cos(a))},
    {"tanh", "approx", 1, 16 | 32, OF_A(std::tanh(a))},
};
#undef OF_A

/// With `.ftz`, an f64 approximation reads and writes only the upper word.
void emitOnUpperWord(Decoder &d, FloatMode mode, RealFunction function) {
  auto approximate = [=](uint64_t bits) {
    constexpr uint64_t upperWord = ~lowBits(32);
    double a = mode.decode(bits & upperWord);
    return mode.encode(function(a, a, a)) & upperWord;
  };
  emitExtended(d, approximate, mode.type, mode.type);
}

} // namespace

bool emitIfApproximate(Decoder &d) {
  const auto *row = llvm::find_if(approximations, [&](const auto &each) {
    return each.mnemonic == d.mnemonic() && d.take(each.modifier);
  });
  if (row == std::end(approximations))
    return false;
  d.markApproximate();
  FloatMode mode = takeFloatMode(d);
  d.check(row->widths & mode.type.elementBits());
  if (mode.type.isWide() && mode.flushes)
    emitOnUpperWord(d, mode, row->function);
  else
    emitViaDouble(d, mode, row->arity, row->function);
  return true;
}

void decodeApproximate(Decoder &d) { d.check(emitIfApproximate(d)); }

} // namespace tilefuzz::emulator
