// The in-tree compiler with wrong results of a test's own choosing.

#pragma once

#include "harness/run/Rig.h"
#include "harness/targets/Registry.h"

#include <atomic>

namespace tilefuzz::harness {

/// An optional pass that takes one kind of op for another.
struct Bug {
  std::string pass;
  program::OpKind from;
  program::OpKind to;
  /// It strikes in one compile of this many.
  int period = 1;
  program::PassRole role = program::usualRoleOf(pass);
  /// It strikes only after one of these constants, if any.
  std::vector<program::Bits> literals;
};

class BuggyTarget : public Target {
public:
  explicit BuggyTarget(std::vector<Bug> bugs) : bugs(std::move(bugs)) {}

  /// Of this target and its clones.
  std::shared_ptr<std::atomic<int>> compiles =
      std::make_shared<std::atomic<int>>();

  const TargetInfo &info() const override { return real->info(); }
  void refresh() override {}

  std::unique_ptr<Target> clone() const override {
    auto copy = std::make_unique<BuggyTarget>(bugs);
    copy->compiles = compiles;
    return copy;
  }

  Compilation compile(const program::Program &given,
                      const CompileOptions &options) override {
    program::Program program = given;
    int count = (*compiles)++;
    for (const Bug &bug : bugs) {
      bool isArmed = bug.literals.empty();
      walk(program.body, [&](program::Op &op) {
        isArmed |= op.kind == program::OpKind::Const &&
                   llvm::is_contained(bug.literals, op.attributes.literal);
        if (isArmed && op.kind == bug.from &&
            !options.skip.contains(bug.pass) && count % bug.period == 0)
          op.kind = bug.to;
      });
    }
    Compilation compilation = real->compile(program, {.assemble = false});
    for (const Bug &bug : bugs)
      compilation.optionalPasses.push_back({"buggy", bug.pass, bug.role});
    return compilation;
  }

private:
  std::vector<Bug> bugs;
  std::unique_ptr<Target> real = openTarget({});
};

/// While it lives, the GPU is the mock driver's.
struct MockGpu {
  MockGpu() {
    setenv("LD_LIBRARY_PATH", (binaryDirectory() / "../test/mock").c_str(), 1);
  }
  MockGpu(const MockGpu &) = delete;
  MockGpu &operator=(const MockGpu &) = delete;
  ~MockGpu() { unsetenv("LD_LIBRARY_PATH"); }
};

inline Rig rigOf(std::unique_ptr<Target> target,
                 Device::Kind device = Device::Kind::Emulator) {
  return {{.target = {.arch = 90}},
          std::move(target),
          std::make_shared<Device>(device)};
}

inline Rig buggyRig(std::vector<Bug> bugs) {
  return rigOf(std::make_unique<BuggyTarget>(std::move(bugs)));
}

} // namespace tilefuzz::harness
