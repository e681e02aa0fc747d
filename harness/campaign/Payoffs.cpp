// Keeps sums that decay with each program.

#include "harness/campaign/Payoffs.h"

#include <algorithm>

namespace tilefuzz::harness {

void Payoffs::add(const std::set<std::string> &choices, double reward,
                  double seconds) {
  // A program counts for half after 350 more.
  static constexpr double kept = 0.998;
  for (auto &[choice, sums] : byChoice)
    sums = {sums.reward * kept, sums.seconds * kept};
  all = {all.reward * kept + reward, all.seconds * kept + seconds};
  for (const std::string &choice : choices) {
    byChoice[choice].reward += reward;
    byChoice[choice].seconds += seconds;
  }
}

double Payoffs::advantageOf(const std::string &choice) const {
  // Each starts as if it had done as well as the rest, in this share of the
  // time.
  static constexpr double prior = 0.02;
  auto found = byChoice.find(choice);
  if (found == byChoice.end() || all.reward <= 0 || all.seconds <= 0)
    return 1;
  return std::clamp((found->second.reward / all.reward + prior) /
                        (found->second.seconds / all.seconds + prior),
                    0.25, 4.0);
}

} // namespace tilefuzz::harness
