// Compiles, emulates and judges a program, all in this process.

#pragma once

#include "compiler/Compiler.h"
#include "harness/devices/Backend.h"
#include "harness/run/Trial.h"

namespace tilefuzz::harness {

class Examiner {
public:
  struct Options {
    /// With none, each program's own.
    Arch arch;
    std::vector<std::string> faults;
    /// Beside those that a program names.
    std::set<std::string> skip;
    /// Told of each pass before it runs, and of the `run`.
    std::function<void(std::string_view stage, std::string_view pass)> onStage;
  };

  /// Throws InputError and EnvironmentError.
  explicit Examiner(Options options);
  Examiner(const Examiner &) = delete;

  Trial examine(const program::Program &program);

private:
  Options options;
  std::map<Arch, compiler::Compiler> compilers;
  std::unique_ptr<Backend> emulator = openEmulator();
  Place place;

  void enter(std::string_view stage, std::string_view pass);
  bool compile(const program::Program &program, Arch arch, Trial &trial);
  Execution launch(const program::Artifact &artifact,
                   const std::vector<program::Memory> &inputs);
};

} // namespace tilefuzz::harness
