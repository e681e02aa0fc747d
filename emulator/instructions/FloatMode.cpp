// Runs a float instruction of any format through f64.

#include "emulator/instructions/FloatMode.h"

#include "emulator/machine/Warp.h"
#include "emulator/numerics/Double.h"

namespace tilefuzz::emulator {

double FloatMode::decode(uint64_t bits) const {
  return type.format->decode(flushes ? type.format->flush(bits) : bits);
}

uint64_t FloatMode::encode(double value, Rounding rounding,
                           Overflow overflow) const {
  if (clamps)
    value = clampToUnit(value);
  if (rectifies && value <= 0)
    value = 0;
  uint64_t bits = type.format->encode(value, rounding, overflow);
  return flushes ? type.format->flush(bits) : bits;
}

FloatMode takeFloatMode(Decoder &d) {
  Type type = d.type();
  d.check(type.isFloat());
  return {type, d.take("ftz")};
}

void emitViaDouble(Decoder &d, FloatMode mode, unsigned arity,
                   RealFunction function) {
  Type type = mode.type;
  Register result = d.result(type), a = d.source(type);
  Register b = arity > 1 ? d.source(type) : a;
  Register c = arity > 2 ? d.source(type) : a;
  if (type == f32Type && !mode.clamps && !mode.rectifies)
    return d.emit(
        [=, kept = mode.flushes ? uint32_t(f32.signBit()) : ~0u](Warp &warp) {
          // The host's own conversions do the same, far faster.
          auto flush = [=](uint32_t x) {
            return x & uint32_t(f32.infinity()) ? x : x & kept;
          };
          Lanes values;
          for (unsigned lane = 0; lane < warpSize; ++lane) {
            auto read = [&](Register source) {
              return std::bit_cast<float>(flush(warp.lanes(source)[lane]));
            };
            auto value = float(function(read(a), read(b), read(c)));
            values[lane] = std::isnan(value)
                               ? f32.canonicalNaN()
                               : flush(std::bit_cast<uint32_t>(value));
          }
          warp.write(result, values);
        });
  auto element = [=](uint64_t x, uint64_t y, uint64_t z) {
    double first = mode.decode(x);
    double value = function(first, arity > 1 ? mode.decode(y) : first,
                            arity > 2 ? mode.decode(z) : first);
    return type.is(f64) && std::isnan(value) ? propagateNaN(value, {x, y, z})
                                             : mode.encode(value);
  };
  d.emit([=](Warp &warp) {
    unsigned width = type.elementBits();
    for (unsigned lane : EachBit{warp.active()}) {
      uint64_t bits = 0;
      for (unsigned shift = 0; shift < type.bits; shift += width)
        bits |=
            element(warp.value(a, lane) >> shift, warp.value(b, lane) >> shift,
                    warp.value(c, lane) >> shift)
            << shift;
      warp.set(result, lane, bits);
    }
  });
}

uint64_t floatExtreme(const Format &format, bool maximum, uint64_t a,
                      uint64_t b, bool keepsNaN) {
  if (keepsNaN && (format.isNaN(a) || format.isNaN(b)))
    return format.canonicalNaN();
  if (format.isNaN(a) && format.isNaN(b))
    return format == f64 ? b | f64QuietBit : format.canonicalNaN();
  if (format.isNaN(a) || format.isNaN(b))
    return format.isNaN(a) ? b : a;
  auto rank = [&](uint64_t x) {
    auto size = int64_t(format.magnitude(x));
    return x & format.signBit() ? ~size : size;
  };
  return (rank(a) < rank(b)) == maximum ? b : a;
}

} // namespace tilefuzz::emulator
