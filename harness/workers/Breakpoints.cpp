// `breakpoints.so`: marks the places in a library that a worker's compile runs.
//
// A breakpoint goes at its first hit, so a place costs one signal a request.

#include "harness/workers/BreakpointFile.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>

using tilefuzz::harness::BreakpointFile;

/// x86-64's `int3`. The supervisor finds no sites in other code.
static constexpr uint8_t trap = 0xCC;

static BreakpointFile *file;
static uint8_t *library;
/// For each site, the byte that a breakpoint replaces.
static uint8_t *originals;

static void onTrap(int number, siginfo_t *, [[maybe_unused]] void *context) {
#ifdef __x86_64__
  greg_t &next = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
  uintptr_t offset = next - 1 - reinterpret_cast<uintptr_t>(library);
  std::span<uint32_t> offsets = file->offsets();
  size_t site = std::ranges::lower_bound(offsets, offset) - offsets.begin();
  if (site < offsets.size() && offsets[site] == offset &&
      originals[site] != trap) {
    if (file->marks()[site] == BreakpointFile::watched)
      file->marks()[site] =
          BreakpointFile::firstStep + std::max(file->steps, 1U) - 1;
    library[offset] = originals[site];
    --next;
    return;
  }
#endif
  // The compiler's own trap is a crash.
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Gives an `errno`, or 0.
static int takeOver(uint8_t *base, std::span<const uint32_t> offsets) {
  size_t first = offsets.front() - offsets.front() % getpagesize();
  void *bytes = mmap(nullptr, offsets.size(), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED || mprotect(base + first, offsets.back() + 1 - first,
                                      PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    return errno;
  library = base;
  originals = static_cast<uint8_t *>(bytes);
  std::ranges::transform(offsets, originals,
                         [](uint32_t offset) { return library[offset]; });
  struct sigaction action = {};
  action.sa_sigaction = onTrap;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  return 0;
}

extern "C" {

/// Plants a breakpoint on each watched site of the library at `base`. Each call
/// must name the same two.
void tilefuzzPlant(BreakpointFile *mapped, uint8_t *base) {
  file = mapped;
  if (!library)
    file->error = takeOver(base, file->offsets());
  for (size_t site = 0; library && site < file->sites; ++site)
    if (file->marks()[site] == BreakpointFile::watched)
      library[file->offsets()[site]] = trap;
}

void tilefuzzEnterStep(const char *name) {
  if (file->steps < file->stepNames.size()) {
    auto &slot = file->stepNames[file->steps++];
    std::snprintf(slot.data(), slot.size(), "%s", name);
  }
}

/// For the library to call as `sigaction`: LLVM's recovery from crashes would
/// take SIGTRAP for itself.
int tilefuzzSigaction(int number, const struct sigaction *action,
                      struct sigaction *old) {
  return sigaction(number, number == SIGTRAP && library ? nullptr : action,
                   old);
}
}
