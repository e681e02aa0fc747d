// Decides whether a night or a batch of cases was good.

#pragma once

#include "reports/Records.h"

#include <llvm/ADT/ArrayRef.h>

namespace tilefuzz::reports {

/// Of the runs of one night in one folder, the oldest first. Its findings are
/// left to the caller's `addNews`, since a mark changes their states.
Outcome judgeNight(llvm::ArrayRef<const Campaign *> runs);

Outcome judge(const Check &check);

/// The reason for `Mode::Unrun`.
inline constexpr const char *neverRun =
    "compiled but not run; pass --device none if compiling is enough";

/// Whether a case met its expectation, or was not checked.
enum class CaseState : uint8_t { Passed, Failed, Skipped };
CaseState stateOf(const CaseResult &result);
int64_t count(const Check &check, CaseState state);

/// Why a case is `Skipped`.
std::string reasonOf(const CaseResult &result);

} // namespace tilefuzz::reports
