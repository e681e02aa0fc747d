// Learns which of several choices bring the most for their CPU time.

#pragma once

#include <map>
#include <set>
#include <string>

namespace tilefuzz::harness {

/// What is new becomes rare as a run goes on, so it forgets its past.
class Payoffs {
public:
  /// A program that was made with all of `choices`.
  void add(const std::set<std::string> &choices, double reward, double seconds);

  /// The choice's reward for a second, over that of all programs. It is 1 until
  /// the choice has been tried, and stays from 1/4 to 4.
  double advantageOf(const std::string &choice) const;

private:
  struct Sums {
    double reward = 0;
    double seconds = 0;
  };
  Sums all;
  std::map<std::string, Sums> byChoice;
};

} // namespace tilefuzz::harness
