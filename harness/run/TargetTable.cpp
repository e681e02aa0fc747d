// Finds a target's row, and opens it.

#include "harness/run/TargetTable.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

std::string TargetTable::usages() const {
  return llvm::join(llvm::map_range(kinds, std::mem_fn(&TargetKind::usage)),
                    ", ");
}

const TargetKind &TargetTable::kindOf(llvm::StringRef spec) const {
  std::string_view name = spec.split(':').first;
  for (const TargetKind &kind : kinds)
    if (spec.empty() || kind.name == name)
      return kind;
  throw InputError(
      fmt::format("'{}' is not a target; choose from {}", name, usages()));
}

std::unique_ptr<Target> TargetTable::open(TargetChoice choice) const {
  const TargetKind &kind = kindOf(choice.spec);
  if (choice.spec.empty())
    choice.spec = kind.name;
  return kind.open(choice,
                   llvm::StringRef(choice.spec).split(':').second.str());
}

} // namespace tilefuzz::harness
