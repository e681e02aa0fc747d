// Folds single-use assignments, line by line.

#include "harness/targets/triton/Folding.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::triton {

using llvm::StringRef;
using Lines = std::vector<std::string>;

static constexpr size_t longestLine = 160;

static bool isInName(char c) { return llvm::isAlnum(c) || c == '_'; }

static size_t indentOf(StringRef line) { return line.find_first_not_of(' '); }

/// Where `name` stands as a variable: not as an attribute, keyword or string.
static std::vector<size_t> mentions(StringRef line, StringRef name) {
  std::vector<size_t> places;
  for (size_t at = line.find(name); at != StringRef::npos;
       at = line.find(name, at + 1)) {
    char before = at > 0 ? line[at - 1] : ' ';
    size_t end = at + name.size();
    char after = end < line.size() ? line[end] : ' ';
    if (!isInName(before) && !StringRef(".\"'").contains(before) &&
        !isInName(after) && after != '=')
      places.push_back(at);
  }
  return places;
}

/// Whether it binds as tightly as a name: a call or a subscript.
static bool isPrimary(StringRef expression) {
  int depth = 0;
  for (char c : expression) {
    depth += StringRef("([").contains(c) - StringRef(")]").contains(c);
    if (c == ' ' && depth == 0)
      return false;
  }
  return llvm::isAlpha(expression.front()) || expression.front() == '(';
}

/// A hint changes the value that it is given, and a bare name is how a loop's
/// variables begin and end. The arms of a conditional may be calls that access
/// memory.
static bool mayMove(StringRef expression) {
  return !llvm::all_of(expression, isInName) &&
         !expression.contains(" else ") &&
         expression.count(".gather(") == expression.count("tl.gather(") &&
         llvm::none_of(std::array{"load", "atomic_", "descriptor",
                                  "multiple_of", "max_contiguous"},
                       [&](const char *word) {
                         return expression.contains(std::string(".") + word) ||
                                expression.contains(word + std::string("("));
                       });
}

/// The only other line that mentions the name that line `index` assigns.
static std::optional<size_t> findOnlyUse(const Lines &lines, size_t index,
                                         StringRef name) {
  std::optional<size_t> use;
  size_t count = 0;
  for (auto [other, line] : llvm::enumerate(lines))
    if (size_t here = mentions(line, name).size(); here && other != index) {
      use = other;
      count += here;
    }
  return count == 1 && *use > index ? use : std::nullopt;
}

static bool foldLine(Lines &lines, size_t index) {
  auto [name, expression] = StringRef(lines[index]).ltrim().split(" = ");
  if (expression.empty() || !llvm::all_of(name, isInName) ||
      !mayMove(expression))
    return false;
  std::optional<size_t> use = findOnlyUse(lines, index, name);
  if (!use)
    return false;
  // Only the end of a suite assigns a variable a second time.
  size_t indent = indentOf(lines[index]);
  for (size_t between = index; between <= *use; ++between)
    if (indentOf(lines[between]) != indent)
      return false;
  StringRef user = lines[*use];
  size_t at = mentions(user, name).front();
  if (user.ltrim().starts_with("while ") ||
      (user.contains(" = ") && at < user.find(" = ")))
    return false;

  StringRef before = user.take_front(at);
  StringRef after = user.drop_front(at + name.size());
  bool isWholeArgument =
      (before.ends_with("(") || before.ends_with(", ") ||
       before.ends_with("=") || before.ends_with(" = ")) &&
      (after.empty() || after.starts_with(",") || after.starts_with(")"));
  std::string folded = isWholeArgument || isPrimary(expression)
                           ? (before + expression + after).str()
                           : (before + "(" + expression + ")" + after).str();
  if (folded.size() > longestLine)
    return false;
  lines[*use] = std::move(folded);
  lines.erase(lines.begin() + index);
  return true;
}

std::string foldStatements(const std::string &kernel) {
  Lines lines;
  for (StringRef line : llvm::split(kernel, '\n'))
    if (!line.starts_with("#"))
      lines.push_back(line.str());
  for (size_t index = 0; index < lines.size();)
    index += !foldLine(lines, index);
  return llvm::join(lines, "\n");
}

} // namespace tilefuzz::harness::triton
