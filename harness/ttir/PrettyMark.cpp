// Reads the pretty form of a location by recursive descent.

#include "harness/ttir/PrettyMark.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::ttir {

using llvm::StringRef;

size_t stringLength(StringRef text) {
  size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\n')
      return at;
    at += text.substr(at, 2) == "\\\\" || text.substr(at, 2) == "\\\"";
  }
  return std::min(at + 1, text.size());
}

namespace {

constexpr StringRef blanks = " \t";
/// Keeps the recursion within the stack.
constexpr int deepest = 200;

struct Reader {
  StringRef rest;
  std::string quoted;

  /// Places that are joined by `at` are a callee and its callers.
  bool readMark(int depth) {
    if (depth > deepest || !readPlace(depth))
      return false;
    for (StringRef next; (next = rest.ltrim()).consume_front("at ");) {
      Reader caller{next.ltrim(blanks)};
      if (!caller.readPlace(depth))
        break;
      rest = caller.rest;
      quoted += " at " + caller.quoted;
    }
    return true;
  }

  bool isAtLineEnd() const {
    StringRef next = rest.ltrim(blanks);
    return next.empty() || next.starts_with("\n") || next.starts_with("//");
  }

private:
  void keep(size_t length) {
    quoted += rest.take_front(length);
    rest = rest.drop_front(length);
  }

  bool take(StringRef word) {
    bool isThere = rest.starts_with(word);
    keep(isThere ? word.size() : 0);
    return isThere;
  }

  void takeDigits() { keep(rest.take_while(llvm::isDigit).size()); }

  bool readPlace(int depth) {
    if (take("[unknown]"))
      return true;
    if (take("#loc")) {
      takeDigits();
      return true;
    }
    if (take("[")) {
      do {
        if (!readMark(depth + 1))
          return false;
      } while (take(", "));
      return take("]") || isAtLineEnd();
    }
    if (!rest.starts_with("\""))
      return readFileAndLine();
    keep(stringLength(rest));
    return !take("(") || (readMark(depth + 1) && (take(")") || isAtLineEnd()));
  }

  bool readFileAndLine() {
    static const llvm::Regex form("^:[0-9]+:[0-9]+( to [0-9]*:[0-9]+)?");
    // Only a whole path is taken to have spaces.
    StringRef file = rest.take_front(
        rest.find_first_of(rest.starts_with("/") ? ":\"\n" : ":\"\n ,()"));
    StringRef after = rest.substr(file.size(), 64);
    llvm::SmallVector<StringRef> match;
    if (file.empty() || !after.starts_with(":") || !form.match(after, &match))
      return false;
    quoted += '"' + file.str() + '"';
    rest = rest.drop_front(file.size());
    keep(match[0].size());
    return true;
  }
};

} // namespace

std::optional<PrettyMark> readPrettyMark(StringRef text) {
  Reader reader{text};
  if (!reader.readMark(0))
    return std::nullopt;
  StringRef next = reader.rest.ltrim(blanks);
  if (!reader.isAtLineEnd() && !next.starts_with(",") && !next.starts_with(")"))
    return std::nullopt;
  return PrettyMark{text.size() - reader.rest.size(), std::move(reader.quoted)};
}

} // namespace tilefuzz::harness::ttir
