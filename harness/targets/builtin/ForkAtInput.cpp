// Preloaded into ptxas: stops it where it opens its input, and lets a forked
// copy go on from there for each request. WarmPtxas.h is the other end.

#include "harness/targets/builtin/ForkAtInput.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace tilefuzz::harness;

/// Returns only in the copies.
static void serveForks() {
  for (char request = 0; read(STDIN_FILENO, &request, 1) == 1;) {
    pid_t copy = fork();
    if (copy == 0)
      return;
    ForkOutcome outcome;
    rusage usage = {};
    if (copy < 0 || wait4(copy, &outcome.status, 0, &usage) != copy)
      break;
    for (const timeval &time : {usage.ru_utime, usage.ru_stime})
      outcome.cpuSeconds += double(time.tv_sec) + double(time.tv_usec) * 1e-6;
    if (write(STDIN_FILENO, &outcome, sizeof outcome) != sizeof outcome)
      break;
  }
  _exit(0);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" FILE *fopen(const char *path, const char *mode) {
  static const char *awaited = std::getenv(forkedInputVariable);
  if (awaited && std::strcmp(path, awaited) == 0) {
    awaited = nullptr;
    serveForks();
  }
  return reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, "fopen"))(path,
                                                                       mode);
}
