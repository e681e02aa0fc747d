// Checks what the arguments of a kernel need of each other.

#include "program/Artifact.h"

namespace tilefuzz::program {

bool areMapsComplete(const std::vector<Argument> &arguments) {
  using Kind = Argument::Kind;
  size_t owed = 0;
  for (const Argument &argument : arguments) {
    if (owed > 0 && argument.kind != Kind::Scalar &&
        argument.kind != Kind::Constant)
      return false;
    owed = owed > 0 ? owed - 1 : 2 * argument.box.extents.size();
  }
  return owed == 0;
}

} // namespace tilefuzz::program
