// The state that both printers keep: names, indentation and the text so far.

#pragma once

#include "harness/targets/triton/Legalize.h"
#include "harness/targets/triton/Signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness::triton {

class Listing {
protected:
  Listing(const program::Program &source, Route route, const Dialect &dialect,
          int indentWidth)
      : dialect(dialect), program(legalize(source, route, dialect)),
        names(safeNames(program)), signature(signatureOf(program)),
        indentWidth(indentWidth) {}

  const Dialect dialect;
  const program::Program program;
  std::vector<std::string> names;
  const std::vector<KernelParameter> signature;
  std::string text;
  int depth = 0;

  std::string indentation() const {
    return fmt::format("{:{}}", "", depth * indentWidth);
  }

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args &&...args) {
    text +=
        indentation() + fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  const program::Type &typeOf(program::ValueId value) const {
    return program.typeOf(value);
  }

  /// The names, with commas between them.
  std::string list(llvm::ArrayRef<program::ValueId> values) const {
    std::string joined;
    for (program::ValueId value : values)
      joined += (joined.empty() ? "" : ", ") + names[value];
    return joined;
  }

private:
  int indentWidth;
};

} // namespace tilefuzz::harness::triton
