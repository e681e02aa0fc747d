// Looks at each line for one statement that orders something.

#include "bench/Deletions.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::bench {

static constexpr std::string_view mbarrierWait = "mbarrier.try_wait";
static constexpr std::string_view kinds[] = {"bar.sync",
                                             "barrier.sync",
                                             "barrier.cluster.wait",
                                             mbarrierWait,
                                             "cp.async.wait",
                                             "cp.async.bulk.wait_group",
                                             "wgmma.wait_group",
                                             "wgmma.fence",
                                             "tcgen05.wait::ld",
                                             "tcgen05.wait::st",
                                             "tcgen05.fence",
                                             "fence.proxy.async",
                                             "fence.proxy.tensormap",
                                             "fence.mbarrier_init"};

std::vector<Deletion> findDeletions(std::string_view ptx) {
  std::vector<Deletion> found;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(ptx, '\n')) {
    ++number;
    llvm::StringRef statement = line.ltrim(" \t{");
    size_t end = statement.find(';');
    if (end == llvm::StringRef::npos)
      continue;
    statement = statement.take_front(end);
    llvm::StringRef rest = statement.starts_with("@")
                               ? llvm::getToken(statement).second.ltrim()
                               : statement;
    for (std::string_view kind : kinds) {
      if (!rest.starts_with(kind))
        continue;
      Deletion &deletion = found.emplace_back(
          kind, number, rest.data() - ptx.data(), rest.size());
      if (kind == mbarrierWait)
        deletion.replacement =
            "mov.pred " +
            llvm::getToken(rest).second.split(',').first.trim().str() + ", 1";
    }
  }
  return found;
}

} // namespace tilefuzz::bench
