// Computes Philox, exactly where its seed and offset are exact.

#include "oracle/Philox.h"

#include "oracle/Ops.h"

namespace tilefuzz::oracle {

using program::OpKind;

uint32_t philox(uint64_t key, uint32_t offset) {
  std::array<uint32_t, 4> state = {offset};
  auto low = uint32_t(key), high = uint32_t(key >> 32);
  for (int round = 0; round < 10; ++round) {
    uint64_t first = uint64_t(0xD2511F53) * state[0];
    uint64_t second = uint64_t(0xCD9E8D57) * state[2];
    state = {uint32_t(second >> 32) ^ state[1] ^ low, uint32_t(second),
             uint32_t(first >> 32) ^ state[3] ^ high, uint32_t(first)};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return state[0];
}

Tile randomNumbers(OpKind kind, const Tile &seed, const Tile &offsets,
                   const Contract &contract) {
  bool isReal = kind == OpKind::Rand;
  auto draw = [&](const Range &key, const Range &offset) {
    if (key.isUndefined() || offset.isUndefined())
      return Range::undefined();
    if (!key.isExact() || !offset.isExact())
      return Range{0, UINT32_MAX >> isReal};
    uint32_t word = philox(key.low, uint32_t(offset.low));
    return Range::exactly(isReal && word > INT32_MAX ? ~word : word);
  };
  Tile words{.type = offsets.type.withDType(DType::U32),
             .integers = mapLanes(draw, seed.integers, offsets.integers)};
  if (!isReal)
    return words;
  Tile whole = cast(words, DType::F32, program::Rounding::Unstated, contract);
  Tile scale = Tile::exactly(whole.type, encodeFloat(DType::F32, randScale));
  return elementwise(OpKind::Mul, whole, scale, contract);
}

} // namespace tilefuzz::oracle
