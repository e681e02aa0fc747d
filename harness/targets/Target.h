// A compiler under test: it turns a Program into an Artifact.

#pragma once

#include "harness/workers/Failure.h"
#include "oracle/Contract.h"
#include "program/Program.h"

#include <set>

namespace tilefuzz::harness {

/// What the user asked for.
struct TargetChoice {
  /// As given to `--target`: `builtin`, `triton:PYTHON`, `exec:COMMAND`.
  std::string spec = "builtin";
  int arch = 90;
  /// Planted faults to switch on.
  std::vector<std::string> faults;
};

/// What a target says of itself.
struct TargetInfo {
  std::string name;
  std::string release;
  /// Whatever tells two builds of one release apart.
  std::map<std::string, std::string> identity;
  oracle::Contract contract = oracle::Contract::weakest();
  /// From names of `program::features` to the reason.
  std::map<std::string, std::string> unsupported;
  /// The planted faults that it has.
  std::vector<std::string> faults;
  /// For the user, one line each.
  std::vector<std::string> notices;
  /// Capability probes that failed in a way that is a finding. A campaign tries
  /// them before any generated program.
  std::vector<program::Program> failedProbes;
  /// The compile deadline, in CPU seconds, unless the user gives one.
  double timeout = 60;
};

struct CompileOptions {
  /// In CPU seconds. Zero means the target's own.
  double timeout = 0;
  int64_t memoryBytes = Limits().memoryBytes;
  /// Whether to make a cubin.
  bool assemble = true;
  bool optimizePtx = true;
  /// Intermediate texts to keep.
  std::set<std::string> emit;
};

struct Compilation {
  /// Without a failure, the artifact is valid.
  std::optional<Failure> failure;
  program::Artifact artifact;
  std::map<std::string, std::string> texts;
  /// CPU time.
  double compileSeconds = 0;
  double assembleSeconds = 0;
};

/// What is wrong with an artifact that no device could launch for `program`.
std::optional<std::string> findMisfit(const program::Artifact &artifact,
                                      const program::Program &program);

/// Serves one thread and one architecture.
class Target {
public:
  virtual ~Target() = default;

  virtual const TargetInfo &info() const = 0;

  /// The same compiler with a worker of its own, for another thread.
  virtual std::unique_ptr<Target> clone() const = 0;

  /// Throws EnvironmentError and Interrupted.
  virtual Compilation compile(const program::Program &program,
                              const CompileOptions &options) = 0;

  /// The next compile gets a worker that has compiled nothing.
  virtual void refresh() = 0;
};

} // namespace tilefuzz::harness
