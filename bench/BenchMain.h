// The `main` of a benchmark that starts workers.

#pragma once

#include "harness/workers/Interrupt.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>

namespace tilefuzz::bench {

/// Reads the options of `category`, and gives errors the exit statuses that
/// `tilefuzz` gives them.
inline int benchMain(int count, char **words,
                     llvm::cl::OptionCategory &category,
                     llvm::StringRef purpose, int (*run)()) {
  llvm::cl::HideUnrelatedOptions(category);
  if (!llvm::cl::ParseCommandLineOptions(count, words, purpose, &llvm::errs()))
    return 2;
  harness::catchInterrupts();
  auto report = [&](const std::exception &error, int status) {
    fmt::print(stderr, "{}: {}\n", words[0], error.what());
    return status;
  };
  try {
    return run();
  } catch (const InputError &error) {
    return report(error, 2);
  } catch (const harness::Interrupted &error) {
    return report(error, 130);
  } catch (const std::exception &error) {
    return report(error, 3);
  }
}

} // namespace tilefuzz::bench
