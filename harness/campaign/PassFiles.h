// Tells which source files are a pass's own, from the steps that ran them.

#pragma once

#include "harness/run/LineTable.h"

namespace tilefuzz::harness {

class PassFiles {
public:
  explicit PassFiles(const LineTable &table)
      : table(table), isCounted(table.lines.size()),
        linesByPass(table.files.size()) {}

  void add(const LinesReached &reached);

  /// The pass that first ran three quarters of the file's reached lines. Empty
  /// if there is none.
  std::string passOf(size_t file) const;
  /// All that have run. A stage stands for what it does between its passes.
  const std::set<std::string> &passes() const { return names; }

private:
  const LineTable &table;
  std::vector<bool> isCounted;
  /// For each file.
  std::vector<std::map<std::string, int>> linesByPass;
  std::set<std::string> names;
};

} // namespace tilefuzz::harness
