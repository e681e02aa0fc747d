// `emulator.so`: the emulator as a C library, which runs launches on the memory
// of the user's own process. harness/capture/hook/tilefuzz_gpu/emulator.py is
// its one caller.

#include "emulator/Emulator.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace json = llvm::json;
using namespace tilefuzz;
using emulator::Outcome;

namespace {

struct Loaded {
  emulator::Kernel kernel;
  /// Outlives the call that returns it.
  std::string answer;
};

struct CBuffer {
  const char *name;
  uint8_t *bytes;
  uint64_t size, address, elementBytes, marksUnwritten;
};

struct CLaunch {
  std::array<uint64_t, 3> grid;
  /// Each has one byte for its length, and then its own, of which its parameter
  /// takes as many as fit.
  const uint8_t *arguments;
  uint64_t argumentBytes;
  const CBuffer *buffers;
  uint64_t bufferCount, threads, residentBlocks, stepLimit;
  int (*isInterrupted)();
};

const char *nameOf(Outcome::Status status) {
  using enum Outcome::Status;
  switch (status) {
  case Finished:
    return "finished";
  case Fault:
    return "fault";
  case Race:
    return "race";
  case Deadlock:
    return "deadlock";
  case Assertion:
    return "assertion";
  case Unwritten:
    return "unwritten";
  case StepLimit:
  case Unknown:
  case Interrupted:
    return "unemulated";
  }
  __builtin_unreachable();
}

json::Value describe(const Outcome &outcome) {
  json::Array sites, touched;
  for (auto [first, end] : outcome.touched)
    touched.push_back(json::Array{first, end});
  for (const auto &[own, inKernel] : outcome.sites)
    sites.push_back(
        json::Array{json::Array{json::fixUTF8(own.file), own.line},
                    json::Array{json::fixUTF8(inKernel.file), inKernel.line}});
  return json::Object{{"status", nameOf(outcome.status)},
                      {"message", json::fixUTF8(outcome.message)},
                      {"is_stray", outcome.place == Outcome::Place::NoBuffer},
                      {"sites", std::move(sites)},
                      {"touched", std::move(touched)},
                      {"printed", json::fixUTF8(outcome.printed)}};
}

Outcome launch(const emulator::Kernel &kernel, const CLaunch &given) {
  emulator::Call call;
  std::ranges::copy(given.grid, call.grid.begin());
  std::span rest(given.arguments, given.argumentBytes);
  // Those left over point to scratch memory, which older releases lack.
  for (uint64_t size : kernel.parameterBytes()) {
    if (rest.empty())
      break;
    std::span value = rest.subspan(1, rest.front());
    call.arguments.emplace_back(value.begin(), value.end()).resize(size);
    rest = rest.subspan(1 + value.size());
  }
  for (const CBuffer &each : std::span(given.buffers, given.bufferCount))
    call.buffers.push_back({each.name,
                            {each.bytes, each.size},
                            each.address,
                            unsigned(each.elementBytes),
                            each.marksUnwritten != 0});
  return kernel.run(call, {.stepLimit = given.stepLimit,
                           .threads = unsigned(given.threads),
                           .residentBlocks = given.residentBlocks,
                           .findsUnwritten = true,
                           .waitsForProducts = true,
                           .isInterrupted = given.isInterrupted});
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

uint32_t tilefuzzUnwrittenWord() { return emulator::unwrittenWord; }

void *tilefuzzLoad(const char *ptx, const char *entry, int arch,
                   uint32_t threads, uint32_t sharedBytes, uint32_t cluster) {
  return new Loaded{emulator::Kernel({.ptx = ptx,
                                      .entry = entry,
                                      .arch = arch,
                                      .cluster = cluster,
                                      .threads = threads,
                                      .sharedBytes = sharedBytes})};
}

void tilefuzzUnload(void *loaded) { delete static_cast<Loaded *>(loaded); }

/// Gives the outcome as JSON.
const char *tilefuzzLaunch(void *loaded, const void *given) {
  auto &[kernel, answer] = *static_cast<Loaded *>(loaded);
  Outcome outcome;
  try {
    outcome = launch(kernel, *static_cast<const CLaunch *>(given));
  } catch (const std::exception &error) {
    outcome = {Outcome::Status::Unknown,
               std::string("the host lacks memory or threads: ") +
                   error.what()};
  }
  answer = llvm::formatv("{0}", describe(outcome));
  return answer.c_str();
}
}
#pragma GCC visibility pop
