// Adds programs to a census.

#include "bench/Census.h"

#include "bench/Triggers.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"

#include <fmt/format.h>

namespace tilefuzz::bench {

using namespace program;

void Tally::add(Outcome outcome) {
  caught += outcome == Outcome::Caught;
  missed += outcome == Outcome::Missed;
  undefined += outcome == Outcome::Undefined;
}

double Tally::caughtShare() const {
  return double(caught) / double(std::max<int64_t>(1, caught + missed));
}

void Census::add(const Program &program) {
  ++programs;
  sizes.push_back(countOps(program));
  for (const std::string &name : program::features(program))
    ++features[name];
  for (const std::string &name : triggersOf(program))
    ++triggers[name];

  oracle::Tightness pooled;
  for (size_t set = 0; set < program.inputSets(); ++set) {
    oracle::Prediction prediction(program, set, oracle::Contract::weakest());
    ++inputSets;
    if (prediction.undefined())
      ++undefinedSets;
    else
      pooled += prediction.tightness();
  }
  exact += double(pooled.exact) / double(std::max<int64_t>(1, pooled.total()));
  undecided += pooled.undecidedShare();
  mostlyUndecided += pooled.undecidedShare() > 0.5;
}

void Census::addTries(const std::vector<Try> &tries) {
  for (auto [kind, outcome] : tries) {
    noticing.add(outcome);
    noticingByOp[kind].add(outcome);
  }
}

std::vector<std::string> legalPairs() {
  std::vector<std::string> pairs;
  for (const OpInfo &op : opTable)
    for (const DTypeInfo &row : dtypeTable)
      if (op.dtypes.contains(row.dtype))
        pairs.push_back(fmt::format("{}.{}", op.keyword, row.name));
  return pairs;
}

std::vector<std::string> Census::missingFeatures() const {
  std::vector<std::string> names = legalPairs();
  for (const OpInfo &op : opTable)
    names.emplace_back(op.keyword);
  for (const DTypeInfo &row : dtypeTable)
    names.emplace_back(row.name);
  std::erase_if(names, [&](auto &name) { return features.contains(name); });
  return names;
}

} // namespace tilefuzz::bench
