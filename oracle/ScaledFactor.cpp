// Decodes e2m1 and e8m0 as the OCP Microscaling Formats specification has them.

#include "oracle/ScaledFactor.h"

#include "oracle/FloatArithmetic.h"
#include "oracle/Format.h"

namespace tilefuzz::oracle {

/// Every number that `decode` gives for a byte of `bytes`.
static Enclosure decodeEach(const Range &bytes,
                            llvm::function_ref<double(int)> decode) {
  if (bytes.isUndefined())
    return Enclosure::undefined();
  Enclosure set;
  for (int64_t byte = bytes.low; byte <= bytes.high; ++byte)
    set = set | Enclosure::exactly(decode(int(byte)));
  return set;
}

static Tile unpack(const Tile &bytes, int axis) {
  static constexpr std::array magnitudes = {0.0, 0.5, 1.0, 1.5,
                                            2.0, 3.0, 4.0, 6.0};
  Tile numbers{bytes.type.withDType(DType::F64)};
  numbers.type.shape[axis] *= 2;
  int64_t width = numbers.type.shape[1];
  numbers.floats =
      Lanes<Enclosure>::generate(numbers.size(), [&](int64_t lane) {
        std::array place = {lane / width, lane % width};
        int shift = place[axis] % 2 == 0 ? 0 : 4;
        place[axis] /= 2;
        return decodeEach(
            bytes.integers[place[0] * bytes.type.shape[1] + place[1]],
            [&](int byte) {
              double magnitude = magnitudes[byte >> shift & 7];
              return byte >> shift & 8 ? -magnitude : magnitude;
            });
      });
  return numbers;
}

/// Tensor cores read an e4m3 scale as unsigned, so a negative one has no
/// agreed meaning.
static Lanes<Enclosure> decodeScales(const Tile &scales, bool ignoresNaN) {
  auto asPower = [](const Range &bytes) {
    return decodeEach(bytes, [](int byte) {
      return byte == 255 ? NAN : powerOfTwo(byte - 127);
    });
  };
  return mapLanes(
      [&](const Enclosure &scale) {
        bool isOpen =
            scale.low < 0 || (ignoresNaN && scale.may(Enclosure::NaN));
        return isOpen ? scale | Enclosure::all(DType::F64) : scale;
      },
      scales.floats ? scales.floats : mapLanes(asPower, scales.integers));
}

ScaledFactor::ScaledFactor(const program::Op &op, int side,
                           llvm::ArrayRef<Tile> values,
                           const Contract &contract) {
  const Tile &given = values[op.operands[side]];
  numbers = given.floats ? Tile{given.type.withDType(DType::F64), given.floats}
                         : unpack(given, packedAxis(op, side));
  double ownLeast =
      given.floats ? Format::of(given.type.dtype).leastNormal() : 1;
  // Without block scaling, the products are of two f16s or of two bf16s.
  bool hasF16 = values[op.operands[1 - side]].type.dtype == DType::F16;
  double widenedLeast =
      Format::of(hasF16 ? DType::F16 : DType::BF16).leastNormal();
  leastNormals = Lanes<double>::uniform(std::max(ownLeast, widenedLeast));
  std::optional<program::ValueId> scaleId = scalesOf(op, side);
  if (!scaleId)
    return;

  const Tile &stored = values[*scaleId];
  Lanes<Enclosure> scales =
      decodeScales(stored, op.attributes.ignoresNaNScales);
  double leastScale =
      stored.floats ? Format::of(stored.type.dtype).leastNormal() : 0;
  for (int64_t lane = 0; lane < stored.size(); ++lane)
    scaleSizes.push_back(
        std::clamp(scales[lane].magnitude(), leastScale, singleFormat.largest));

  int64_t width = numbers.type.shape[1], group = scaleGroup(stored.type.dtype);
  auto scaleOf = [&](int64_t lane) {
    std::array place = {lane / width, lane % width};
    return place[side] * stored.type.shape[1] + place[1 - side] / group;
  };
  leastNormals = Lanes<double>::generate(numbers.size(), [&](int64_t lane) {
    return std::max(ownLeast * scaleSizes[scaleOf(lane)], widenedLeast);
  });
  numbers.floats =
      Lanes<Enclosure>::generate(numbers.size(), [&](int64_t lane) {
        const Enclosure &number = numbers.floats[lane],
                        &scale = scales[scaleOf(lane)];
        if (number.isUndefined() || scale.isUndefined())
          return Enclosure::undefined();
        Enclosure product = multiply(number, scale, doubleFormat);
        return contract.narrowsScaledFactors
                   ? product | Format::of(DType::BF16).round(product)
                   : product;
      });
}

} // namespace tilefuzz::oracle
