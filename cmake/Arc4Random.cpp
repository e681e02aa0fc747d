// Stands in for the one function of glibc 2.36 that Debian's LLVM calls, so
// that the programs also start on glibc 2.35.

#include <cstdint>
#include <random>

extern "C" __attribute__((visibility("hidden"))) uint32_t
arc4random() noexcept {
  return std::random_device()();
}
