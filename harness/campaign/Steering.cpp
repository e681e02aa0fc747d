// Measures how surely each trigger leads to its finding.

#include "harness/campaign/Steering.h"

#include "program/Random.h"

namespace tilefuzz::harness {

static constexpr int64_t leastHits = 3;
static constexpr double shareLetThrough = 0.1;

void Steering::learn(llvm::ArrayRef<reports::Finding> findings) {
  std::unique_lock lock(mutex);
  for (const reports::Finding &finding : findings)
    if (!finding.trigger.empty() &&
        known[finding.id].trigger != finding.trigger)
      known[finding.id] = {finding.trigger};
}

bool Steering::avoids(const Features &features, uint64_t seed) const {
  if (program::Random(seed, /*stream=*/3).chance(shareLetThrough))
    return false;
  std::unique_lock lock(mutex);
  return llvm::any_of(llvm::make_second_range(known), [&](const Known &each) {
    return each.hits >= leastHits && 2 * each.hits >= each.tried &&
           pulls(features, each.trigger);
  });
}

void Steering::observe(const Features &features, std::string_view id) {
  std::unique_lock lock(mutex);
  for (auto &[knownId, each] : known)
    if (pulls(features, each.trigger)) {
      ++each.tried;
      each.hits += knownId == id;
    }
}

} // namespace tilefuzz::harness
