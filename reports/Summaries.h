// A report's forms for CI servers and scripts. docs/report.md describes them.

#pragma once

#include "reports/Digest.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::reports {

/// New findings, those that are back, and alarms fail. Known ones are skipped.
std::string junit(const Digest &digest);

/// Short enough for a CI job's summary page, however much was found.
std::string markdown(const Digest &digest);

llvm::json::Value toJSON(const Digest &digest);

} // namespace tilefuzz::reports
