// A target behind a worker that speaks the protocol of docs/protocol.md.

#pragma once

#include "harness/run/ProbeCache.h"
#include "harness/run/Target.h"
#include "harness/workers/WorkerStarter.h"

namespace tilefuzz::harness {

class LineWatch;

/// The fields of the `hello` that a compiler's worker gets.
llvm::json::Object helloFor(const TargetChoice &choice);

class AdapterTarget : public Target {
public:
  /// Starts a worker to learn its TargetInfo. Throws EnvironmentError, and
  /// InputError for a planted fault that it does not have.
  AdapterTarget(TargetChoice choice, Command command);
  /// The copy starts its own worker when it first needs one.
  AdapterTarget(const AdapterTarget &other);

  const TargetInfo &info() const override { return targetInfo; }
  std::unique_ptr<Target> clone() const override;
  Compilation compile(const program::Program &program,
                      const CompileOptions &options) override;
  Compilation load(const program::Program &program,
                   const CompileOptions &options) override;
  Execution launch(const std::vector<program::Memory> &inputs) override;
  void refresh() override;

protected:
  TargetChoice choice;
  TargetInfo targetInfo;

  /// The fields of a `compile` request that describe the program.
  virtual llvm::json::Object describe(const program::Program &program) const;
  /// Lets a target that knows its compiler's messages judge a `refused` answer.
  virtual void reviewRefusal(Failure &failure) const;
  /// What probes have shown of this very compiler on this architecture.
  ProbeCache openProbeCache() const;
  /// In CPU seconds.
  double deadlineOf(const CompileOptions &options) const;
  /// Sends a request to compile, of this type. `wantsArtifact` is false where
  /// the answer is to be `compiled`.
  Compilation request(llvm::StringRef type, bool wantsArtifact,
                      const program::Program &program,
                      const CompileOptions &options);

private:
  /// Of the file that the command runs.
  std::string programStamp;
  /// That of the first `hello`.
  std::string adapterStamp;
  /// Shared with the copies.
  std::shared_ptr<WorkerStarter> starter;
  /// Those of `hello`, for an answer that lists none.
  std::vector<OptionalPass> statedPasses;
  /// Once a request has had lines to watch, which are all of one table.
  std::shared_ptr<LineWatch> lineWatch;
  std::unique_ptr<Worker> worker;
  /// By the present worker.
  int compiles = 0;

  TargetInfo start();
  void restart();
  Compilation interpret(const Reply &reply, bool wantsArtifact,
                        const program::Program &program);
  Execution interpretLaunch(const Reply &reply,
                            const std::vector<program::Memory> &inputs) const;
};

} // namespace tilefuzz::harness
