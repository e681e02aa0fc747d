// Turns recipes into elements. Stored cases depend on every draw made here, so
// a change in behaviour needs a new recipe name or a new format version.

#include "program/Recipe.h"

#include "program/Codec.h"
#include "program/Random.h"

#include <cmath>

namespace tilefuzz::program {

/// The sum of twelve uniform draws: close to normal, and needs no libm.
static double bell(Random &random) {
  int64_t sum = 0;
  for (int word = 0; word < 3; ++word) {
    uint64_t bits = random.next();
    for (int part = 0; part < 4; ++part, bits >>= 16)
      sum += static_cast<int64_t>(bits & 0xFFFF);
  }
  return (static_cast<double>(sum) + random.unit() * 12) / 65536 - 6;
}

static int64_t whole(Random &random, const Recipe &recipe) {
  return random.between(static_cast<int64_t>(recipe.low),
                        static_cast<int64_t>(recipe.high));
}

static double uniform(Random &random, const Recipe &recipe) {
  return recipe.low + (recipe.high - recipe.low) * random.unit();
}

static Bits integerEdge(Random &random, DType dtype) {
  int bits = bitWidth(dtype);
  Bits top = Bits(1) << (bits - 1);
  Bits centre = 0;
  switch (random.below(3)) {
  case 0:
    centre = top;
    break;
  case 1:
    centre = Bits(1) << random.below(bits);
    if (random.chance(0.5))
      centre = -centre;
    break;
  default:
    break;
  }
  return encodeInteger(dtype,
                       static_cast<int64_t>(centre + random.between(-1, 1)));
}

/// Halfway between two neighbours of a random narrower float type.
static double tie(Random &random, DType dtype) {
  static constexpr std::array narrower = {DType::F8E5M2, DType::F8E4M3,
                                          DType::BF16, DType::F16, DType::F32};
  DType other = narrower[random.below(narrower.size())];
  if (info(other).fractionBits() >= info(dtype).fractionBits())
    other = DType::F8E5M2;
  Bits largest = encodeFloat(other, largestFinite(other));
  if (random.chance(0.1))
    return largestFinite(other) +
           (largestFinite(other) - decodeFloat(other, largest - 1)) / 2;
  Bits below = random.chance(0.2)
                   ? random.below(4)
                   : encodeFloat(other, 0.25 + 8 * random.unit());
  return (decodeFloat(other, below) + decodeFloat(other, below + 1)) / 2;
}

static Bits floatEdge(Random &random, DType dtype) {
  Bits sign = random.below(2) << (bitWidth(dtype) - 1);
  Bits leastNormal = Bits(1) << info(dtype).fractionBits();
  switch (random.below(12)) {
  case 0:
    return encodeFloat(dtype, NAN);
  case 1:
    return sign | encodeFloat(dtype, INFINITY);
  case 2:
    return sign | encodeFloat(dtype, largestFinite(dtype));
  case 3:
    return sign | 1;
  case 4:
    return sign | random.below(leastNormal);
  case 5:
    return sign | leastNormal;
  case 6:
  case 7:
    return sign;
  case 8:
    return sign | encodeFloat(dtype, 1);
  default:
    return sign | encodeFloat(dtype, tie(random, dtype));
  }
}

static Bits edge(Random &random, DType dtype) {
  bool ordinary = random.chance(0.5);
  if (isFloat(dtype))
    return ordinary ? encodeFloat(dtype, bell(random))
                    : floatEdge(random, dtype);
  return ordinary ? encodeInteger(dtype, random.between(-100, 100))
                  : integerEdge(random, dtype);
}

static Bits storedElement(const Tensor &tensor, DType dtype, int64_t index) {
  Bits bits =
      readElement(tensor.bytes, tensor.dtype, index % tensor.elements());
  if (dtype == tensor.dtype)
    return bits;
  if (isFloat(tensor.dtype))
    return isFloat(dtype) ? encodeFloat(dtype, decodeFloat(tensor.dtype, bits))
                          : encodeInteger(dtype, static_cast<int64_t>(bits));
  int64_t value = decodeInteger(tensor.dtype, bits);
  return isFloat(dtype) ? encodeFloat(dtype, static_cast<double>(value))
                        : encodeInteger(dtype, value);
}

Bits elementAt(const Recipe &recipe, DType dtype, int64_t index) {
  Random random(recipe.seed, index);
  switch (recipe.kind) {
  case Recipe::Kind::Poison:
    return ~Bits(0) / 0xFF * poisonByte >> (64 - 8 * byteSize(dtype));
  case Recipe::Kind::Literals:
    return recipe.literals[index % recipe.literals.size()];
  case Recipe::Kind::Whole:
    return encodeNumber(dtype, static_cast<double>(whole(random, recipe)));
  case Recipe::Kind::Uniform:
    return encodeNumber(dtype, uniform(random, recipe));
  case Recipe::Kind::Normal:
    return encodeNumber(dtype, recipe.scale * bell(random));
  case Recipe::Kind::Edges:
    return edge(random, dtype);
  case Recipe::Kind::File:
    return storedElement(*recipe.tensor, dtype, index);
  }
  __builtin_unreachable();
}

/// As `elementAt` for each element, with the choices made outside the loop.
template <typename Codec>
static void fill(Bytes &bytes, const Recipe &recipe, Codec codec) {
  auto each = [&, seed = recipe.seed](auto draw) {
    int64_t elements = std::ssize(bytes) / byteSize(codec.dtype);
    for (int64_t index = 0; index < elements; ++index) {
      Random random(seed, index);
      codec.write(bytes, index, draw(random, index));
    }
  };
  std::array<Bits, 256> wholes;
  if (recipe.kind == Recipe::Kind::Whole && recipe.low <= recipe.high &&
      recipe.high - recipe.low < 250 && std::abs(recipe.low) < 0x1p53) {
    auto low = static_cast<int64_t>(recipe.low);
    uint64_t count = static_cast<int64_t>(recipe.high) - low + 1;
    for (uint64_t step = 0; step < count; ++step)
      wholes[step] = codec.encodeNumber(double(low + int64_t(step)));
    each([&](Random &random, int64_t) { return wholes[random.below(count)]; });
  } else if (recipe.kind == Recipe::Kind::Uniform) {
    each([&](Random &random, int64_t) {
      return codec.encodeNumber(uniform(random, recipe));
    });
  } else if (recipe.kind == Recipe::Kind::Normal) {
    each([&](Random &random, int64_t) {
      return codec.encodeNumber(recipe.scale * bell(random));
    });
  } else if (recipe.kind == Recipe::Kind::Literals &&
             recipe.literals.size() == 1) {
    each([bits = recipe.literals[0]](Random &, int64_t) { return bits; });
  } else {
    each([&](Random &, int64_t index) {
      return elementAt(recipe, codec.dtype, index);
    });
  }
}

Bytes materialize(const Recipe &recipe, DType dtype, int64_t elements) {
  if (const Tensor *tensor = recipe.tensor.get();
      tensor && tensor->dtype == dtype && tensor->elements() >= elements)
    return {tensor->bytes.begin(),
            tensor->bytes.begin() + elements * byteSize(dtype)};
  Bytes bytes(elements * byteSize(dtype), poisonByte);
  if (recipe.kind != Recipe::Kind::Poison)
    withCodec(dtype, [&](auto codec) { fill(bytes, recipe, codec); });
  return bytes;
}

} // namespace tilefuzz::program
