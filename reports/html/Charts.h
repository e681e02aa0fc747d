// Lays out the overview's charts, as data for its template.

#pragma once

#include "reports/Digest.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::reports {

/// A bar for each of the latest nights.
llvm::json::Value findingsChart(llvm::ArrayRef<Night> nights);
llvm::json::Value throughputChart(llvm::ArrayRef<Night> nights);

/// The lines of the compiler that were reached: over the last night, by night,
/// by pass and by file. Null if the last night measured none.
llvm::json::Value lineCoverage(llvm::ArrayRef<Night> nights);

/// A histogram for each dtype that has any elements.
llvm::json::Value
errorCharts(const std::map<std::string, ErrorHistogram> &errors);

/// Programs by op and dtype.
llvm::json::Value coverageMap(const std::map<std::string, int64_t> &features);

} // namespace tilefuzz::reports
