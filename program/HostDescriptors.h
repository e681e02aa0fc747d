// The descriptors that a launcher can make, and pass to the kernel.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

struct HostDescriptor {
  ValueId value = 0;
  /// A tensor map with only the extents of its box, then the array's extents
  /// and strides.
  std::vector<Argument> arguments;
};

/// Those that ask for it, stand outside all braces, and have only parameters
/// and constants for operands. So no edit needs to withdraw the request.
std::vector<HostDescriptor> hostDescriptors(const Program &program);

} // namespace tilefuzz::program
