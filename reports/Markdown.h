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

/// On one line, and with no character that Markdown would act on.
std::string escapeMarkdown(std::string_view text);
/// A block whose fence is longer than any run of backticks in the text.
std::string fenced(std::string_view text, std::string_view language);

} // namespace tilefuzz::reports
