// Measures a program's bulk, and steers the minimizer to shed it.

#include "harness/run/Hang.h"

#include "harness/reduce/Minimizer.h"

#include <chrono>

namespace tilefuzz::harness {

using program::Program;

namespace {

/// In elements that one thread computes. One of 64 bits takes two registers,
/// and counts twice.
struct Bulk {
  int64_t inOneOp = 0;
  int64_t inAll = 0;
};

Bulk bulkOf(const Program &program) {
  int64_t threads = int64_t(32) * program.launch.warps;
  Bulk bulk;
  walk(program.body, [&](const program::Op &op) {
    for (program::ValueId result : op.results) {
      const program::Type &type = program.typeOf(result);
      int words = type.isNumber() && bitWidth(type.dtype) == 64 ? 2 : 1;
      int64_t perThread =
          std::max<int64_t>(words * type.elements() / threads, 1);
      bulk.inOneOp = std::max(bulk.inOneOp, perThread);
      bulk.inAll +=
          isDot(op.kind) ? perThread * depthOfDot(program, op) : perThread;
    }
  });
  return bulk;
}

} // namespace

bool isLarge(const Program &program) {
  // Few generated programs reach either.
  static constexpr Bulk much = {.inOneOp = 256, .inAll = 50'000};
  Bulk bulk = bulkOf(program);
  return bulk.inOneOp >= much.inOneOp || bulk.inAll >= much.inAll;
}

std::optional<Hang> shrinkHang(const Hang &large, double deadline,
                               const oracle::Contract &contract,
                               FindOverrun findOverrun) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> patience(std::max(5 * deadline, 30.0));
  std::optional<Hang> small;
  // The first search takes one edit, since a large program that still overruns
  // may be the part that is only slow. The second takes any number.
  for (bool takesSteps : {false, true}) {
    int64_t bulk = bulkOf(large.program).inAll;
    auto stillOverruns = [&](const Program &candidate, int) {
      if (small)
        return false;
      if (!isLarge(candidate)) {
        if (std::optional<Failure> found = findOverrun(candidate, 2 * deadline))
          small = {candidate, std::move(*found)};
        return small.has_value();
      }
      // Each step costs a deadline, so it must shed a fair share.
      int64_t left = bulkOf(candidate).inAll;
      if (!takesSteps || left > bulk - bulk / 8)
        return false;
      std::optional<Failure> found = findOverrun(candidate, deadline);
      if (!found || found->place != large.failure.place)
        return false;
      bulk = left;
      return true;
    };
    auto shouldStop = [&, start = Clock::now()] {
      return small || Clock::now() - start > patience;
    };
    minimize(large.program, stillOverruns,
             {.contract = contract, .shouldStop = shouldStop});
    if (small)
      break;
  }
  return small;
}

} // namespace tilefuzz::harness
