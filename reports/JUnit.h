// Checked cases as JUnit XML, for CI servers.

#pragma once

#include "reports/Records.h"

namespace tilefuzz::reports {

std::string junit(const Check &check);

} // namespace tilefuzz::reports
