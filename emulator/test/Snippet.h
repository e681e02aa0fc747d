// Wraps a few lines of PTX in a kernel, and runs it.

#pragma once

#include "emulator/Emulator.h"

#include <cstring>
#include <span>

namespace tilefuzz::emulator {

using Status = Outcome::Status;
using Words = std::vector<uint32_t>;

template <class T>
program::Bytes bytesOf(const std::vector<T> &values) {
  const auto *first = reinterpret_cast<const uint8_t *>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

struct Result : Outcome {
  program::Bytes output;
  bool approximate = false;

  template <class T = uint32_t>
  std::vector<T> values() const {
    std::vector<T> all(output.size() / sizeof(T));
    std::memcpy(all.data(), output.data(), output.size());
    return all;
  }
};

/// The body starts on line 10, and may use:
/// - registers `p0`, `h0`, `r0` and `d0` onwards, of 1, 16, 32 and 64 bits;
/// - `in` and `out`, the addresses of buffers 0 and 1, and `smem`;
/// - `tid`, `lane` and `warp`;
/// - `mine` and `slot`, the addresses of word `tid` of `out` and of `smem`.
struct Snippet {
  std::string body;
  uint32_t threads = 32;
  program::Bytes input = program::Bytes(64);
  /// Zero for one word per thread.
  size_t outputBytes = 0;
  /// Goes before the kernel.
  std::string declarations;
  uint32_t sharedBytes = 1024;
  uint32_t blocks = 1;
  uint32_t cluster = 1;
  int arch = 90;
  bool fuse = false;

  /// With the last `statement` of the body deleted.
  Snippet without(std::string_view statement) const;
  program::Artifact artifact() const;
  Result run(const Options &options = {}) const;
  /// Also expects that the kernel finishes.
  Result finish() const;
  Words words() const { return finish().values(); }
};

/// Runs `code` with each input in `h1`, `r1` and `d1`, and returns what it left
/// in whichever one of `p0`, `h0`, `r0` and `d0` it wrote.
std::vector<uint64_t> mapThrough(std::string_view code,
                                 std::vector<uint64_t> inputs);

struct Example {
  const char *code;
  uint64_t expected;
};
void expectResults(std::initializer_list<Example> examples);

/// `function(0)` to `function(count - 1)`.
template <class Function>
Words tabulate(uint32_t count, Function function) {
  Words words(count);
  for (uint32_t i = 0; i < count; ++i)
    words[i] = function(i);
  return words;
}

/// Expects `status`, with each of `parts` in the message.
void expectStop(const Outcome &outcome, Status status,
                std::initializer_list<const char *> parts);

} // namespace tilefuzz::emulator
