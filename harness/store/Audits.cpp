// Chooses the repeats that are unlike those before them.

#include "harness/store/Audits.h"

#include "harness/triage/Recognition.h"

#include <bit>

namespace tilefuzz::harness {

static int64_t mostTakenOf(int64_t offered) {
  static constexpr int64_t firstFew = 4;
  return firstFew + std::bit_width(uint64_t(offered));
}

void Audits::resume(const std::string &findingId,
                    std::set<std::string> traits) {
  std::unique_lock lock(mutex);
  samples[findingId] = {.traits = std::move(traits)};
}

void Audits::offer(const std::string &findingId, Job repeat) {
  std::set<std::string> traits = traitsOf(repeat.original);
  std::unique_lock lock(mutex);
  Sample &sample = samples[findingId];
  ++sample.offered;
  bool isUnlike = !std::ranges::includes(sample.traits, traits);
  if (!isUnlike || sample.taken >= mostTakenOf(sample.offered))
    return;
  ++sample.taken;
  sample.traits.merge(traits);
  repeat.original.trial.execution = {};
  jobs.push_back({findingId, std::move(repeat)});
}

void Audits::putBack(Audit audit) {
  std::unique_lock lock(mutex);
  jobs.push_front(std::move(audit));
}

std::optional<Audit> Audits::take() {
  std::unique_lock lock(mutex);
  if (jobs.empty())
    return std::nullopt;
  Audit audit = std::move(jobs.front());
  jobs.pop_front();
  return audit;
}

bool Audits::empty() const {
  std::unique_lock lock(mutex);
  return jobs.empty();
}

} // namespace tilefuzz::harness
