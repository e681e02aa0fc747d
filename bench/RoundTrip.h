// Whether a program comes back from Triton's front end with its meaning.

#pragma once

#include "harness/run/Rig.h"
#include "harness/ttir/IrTool.h"

namespace tilefuzz::bench {

/// Two programs are the same if, in every input set, both are defined, write
/// the same elements, and allow exactly the same set of values for each.
enum class Likeness : uint8_t {
  Same,
  /// Not the same as the program, but as the one with its equivalent sequences
  /// for what Triton lacks, which is what the front end was given.
  SameAsPrinted,
  /// Against that one, some sets are smaller and none is larger.
  Tighter,
  /// Every set holds that one's, and some hold more.
  Looser,
  /// Not the same, but Triton's compiled kernel sides with the import: on the
  /// emulator it writes what the import allows and the program does not.
  Miscompiled,
  Different,
  NotImported,
  /// The front end made no IR, so there was nothing to import.
  Refused,
};

struct RoundTrip {
  Likeness likeness = Likeness::Same;
  /// The first difference from the program, or the error.
  std::string detail;
  /// The imported case.
  std::string text;
  /// The parameters of the import whose contents are not the same.
  std::set<size_t> buffers;
};

/// Prints the program as a kernel, imports the unoptimised IR of that, gives it
/// the program's inputs, and prints and parses the case.
class RoundTripper {
public:
  explicit RoundTripper(const std::string &target)
      : target(target), tool({target}) {}
  RoundTrip operator()(const program::Program &program);

private:
  std::string target;
  harness::ttir::IrTool tool;
  /// Opened when a difference first needs it.
  std::optional<harness::Rig> rig;

  bool sidesWithImport(const program::Program &program,
                       const program::Program &imported,
                       const std::set<size_t> &buffers);
};

/// Same, Tighter, Looser or Different. Throws InputError if one is undefined.
RoundTrip compare(const program::Program &program,
                  const program::Program &imported);

} // namespace tilefuzz::bench
