// Nights on a compiler whose bugs come and go, as a campaign sees them: it is
// not told which planted faults are on.

#pragma once

#include "harness/run/Target.h"
#include "harness/workers/Files.h"
#include "reports/Records.h"

#include <memory>

namespace tilefuzz::harness {
class Device;
}

namespace tilefuzz::bench {

using Programs = std::vector<program::Program>;

/// A night on which one fault was found, and all its findings were marked.
struct FirstNight {
  std::string fault;
  harness::ScratchDirectory home;
  int64_t findings = 0;
};

/// What a later night has of the first.
enum class Memory : uint8_t { Folder, KnownFile };

/// Serves one thread. It remembers what it has compiled, since most pairs of
/// faults do not meet in a program.
class KnownNights {
public:
  KnownNights();
  ~KnownNights();

  void runFirst(FirstNight &night, const Programs &programs);
  /// The findings that are new or back.
  std::vector<reports::Finding> runLater(const FirstNight &first, Memory memory,
                                         const std::vector<std::string> &faults,
                                         const Programs &programs);

  bool passesWith(const std::string &fault, const program::Program &program);

private:
  class Compilers;
  class Build;
  std::unique_ptr<Compilers> compilers;
  std::shared_ptr<harness::Device> emulator;

  reports::Campaign run(const std::vector<std::string> &faults,
                        const Programs &programs,
                        const std::filesystem::path &out,
                        const std::filesystem::path &known);
};

} // namespace tilefuzz::bench
