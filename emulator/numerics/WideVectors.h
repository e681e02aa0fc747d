// Runs a loop with the widest vectors that both the host and the compiler have.
// The results are the same either way, since no operation is contracted.

#pragma once

namespace tilefuzz::emulator {

#ifdef __x86_64__
#define TILEFUZZ_WIDE_VECTORS gnu::target("avx2,fma,bmi,bmi2,popcnt")
inline bool hasWideVectors() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
#else
#define TILEFUZZ_WIDE_VECTORS
inline bool hasWideVectors() { return false; }
#endif

/// Only `function` itself, and what is inlined into it, gets the vectors.
template <class Function, class... Arguments>
[[TILEFUZZ_WIDE_VECTORS]] void callWide(const Function &function,
                                        Arguments &...arguments) {
  [[clang::always_inline]] function(arguments...);
}

template <class Function>
void callWidest(const Function &function) {
  if (hasWideVectors())
    callWide(function);
  else
    function();
}

} // namespace tilefuzz::emulator
