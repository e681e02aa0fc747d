// A kernel in a compiler's own IR, which need not be one that the language can
// say.
//
// As a program's `source`, it has no meaning to judge results by. As its
// `original`, it is what gets compiled, and the body serves only the oracle and
// the minimizer.

#pragma once

#include "program/Artifact.h"

#include <optional>

namespace tilefuzz::program {

struct Program;

/// What the kernel's author asked of the compiler, beyond the launch.
struct Settings {
  /// For one thread. Zero for no limit.
  int registers = 0;
  /// Whether a product and a sum may be rounded once.
  bool fuses = true;
  /// Whether library functions may flush subnormals.
  bool flushes = true;
  bool debugs = false;

  /// Takes one of what `print` gives, or says that it is none.
  bool read(std::string_view key, std::string_view value);
  /// Those that are not the default, as ` maxnreg(64) fusion(off)`.
  std::string print() const;
  bool operator==(const Settings &) const = default;
};

struct Source {
  /// Such as `ttir`.
  std::string language;
  std::string text;
  /// For `countOps`, as counted by whoever parsed the text.
  int ops = 0;
  Settings settings;
  /// What each argument of its kernel gets, of the program's parameters. Empty
  /// if nobody knows, and then it can only be compiled.
  std::vector<Argument> arguments;
  /// Of an original: a digest of the program that it was translated to.
  std::string translation;
};

/// To be called once the body, the grid and the scalars are final.
void setOriginal(Program &program, Source original);

/// Null if it has none, or if the program has since been changed in a way that
/// the original knows nothing of. So no edit needs to drop it.
const Source *originalOf(const Program &program);

/// With `originalOf(program)` as its source, and no body.
Program asSource(Program program);

/// Whether it is a source with nothing to run it on.
bool onlyCompiles(const Program &program);

/// The `source` or the `original` of a `.tile` file. `names` are by value.
std::string printSource(const Program &program,
                        const std::vector<std::string> &names);

} // namespace tilefuzz::program
