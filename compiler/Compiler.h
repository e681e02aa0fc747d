// The in-tree compiler as a function from Program to PTX. No MLIR shows here.

#pragma once

#include "compiler/Gpus.h"
#include "program/PassRole.h"
#include "program/Program.h"

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>

namespace tilefuzz::compiler {

struct Options {
  /// 90 for sm_90.
  int arch = 90;
  std::filesystem::path libdevice;
  /// Planted faults to switch on, from `faultNames()`.
  std::vector<std::string> faults;
  /// Called before each pass, so that a death or a hang has a place.
  std::function<void(std::string_view stage, std::string_view pass)> onStage;
  /// The latest PTX that the caller's ptxas reads: 81 for 8.1, or later.
  int ptxVersion = newestPtx;
};

/// A pass that the code is right without.
struct OptionalPass {
  std::string_view stage;
  std::string_view name;
  program::PassRole role;
};

struct Result {
  enum class Status {
    Compiled,
    /// A pass or a verifier failed on a valid program: a bug.
    Error,
    /// The program needs more shared memory than the architecture has.
    Resources,
    /// The program has an op that Gaps.h declares unsupported.
    Unsupported,
  };
  Status status = Status::Compiled;
  std::string message;
  /// Without a cubin: the caller runs ptxas.
  program::Artifact artifact;
  /// Those of `tile`, `layout` and `llvm` that were asked for and reached.
  /// `faults` names, one a line, the planted faults that the program sets off
  /// or would set off.
  std::map<std::string, std::string> texts;
};

/// Keeps its contexts warm from one program to the next. Not thread-safe.
class Compiler {
public:
  /// Throws InputError for too old an architecture or an unknown fault, and
  /// EnvironmentError when libdevice cannot be read.
  explicit Compiler(Options options);
  ~Compiler();

  /// Leaves out those of `optionalPasses()` that `skip` names, and the faults
  /// that are planted in them.
  Result compile(const program::Program &program,
                 const std::set<std::string> &emit = {},
                 const std::set<std::string> &skip = {});

private:
  struct State;
  std::unique_ptr<State> state;
};

/// Each once, in the order in which they first run.
std::vector<OptionalPass> optionalPasses();

std::vector<std::string> faultNames();

} // namespace tilefuzz::compiler
