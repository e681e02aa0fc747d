// Finds the barriers, waits and fences of a kernel, to delete one at a time.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilefuzz::bench {

struct Deletion {
  /// Such as `bar.sync` or `fence.proxy.async`.
  std::string_view kind;
  /// Of the PTX, from 1.
  unsigned line;
  /// Of the statement, after its guard.
  size_t offset, size;
  /// A wait for an mbarrier succeeds at once. The rest become a
  /// statement that does nothing, which a guard can stand before.
  std::string replacement = "fence.proxy.alias";

  /// Every other statement keeps its line.
  std::string applyTo(std::string ptx) const {
    return ptx.replace(offset, size, replacement);
  }
};

std::vector<Deletion> findDeletions(std::string_view ptx);

} // namespace tilefuzz::bench
