// A finding as a report to paste into a bug tracker.

#pragma once

#include "reports/Records.h"

namespace tilefuzz::reports {

/// The texts from a finding's folder that its report quotes. Any may be empty.
struct Quotes {
  std::string program;
  std::string script;
  std::string log;
};

std::string bugReport(const Finding &finding, const Setup &setup,
                      const Quotes &quotes);

} // namespace tilefuzz::reports
