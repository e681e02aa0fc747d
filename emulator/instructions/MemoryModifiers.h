// The modifiers that instructions on memory share.

#pragma once

#include "emulator/decode/Decoder.h"

namespace tilefuzz::emulator {

/// Takes memory orders and scopes, and says whether there was an order. The
/// emulator's memory is sequentially consistent, which satisfies them all.
inline bool takeMemoryOrder(Decoder &d) {
  d.takeAny({"weak", "cta", "cluster", "gpu", "sys"});
  return d.takeAny({"volatile", "relaxed", "acquire", "release", "acq_rel"});
}

/// Takes hints to the caches, and says whether a cache policy is an operand.
inline bool takeCacheHints(Decoder &d) {
  d.takeAny({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "L1::evict_normal",
             "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
             "L1::no_allocate", "L2::evict_normal", "L2::evict_first",
             "L2::evict_last", "L2::64B", "L2::128B", "L2::256B"});
  return d.take("L2::cache_hint");
}

/// Takes the hints, once all operands but their cache policy have been read.
inline void skipCacheHints(Decoder &d) {
  if (takeCacheHints(d))
    d.source(b64Type);
}

} // namespace tilefuzz::emulator
