// Finds the lines that a diff, a path or a pass stands for.

#include "harness/campaign/Focus.h"

#include "program/Error.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {
namespace {

using llvm::StringRef;
using Lines = std::set<uint32_t>;

/// Both included.
struct Span {
  uint32_t first = 0;
  uint32_t last = UINT32_MAX;
};

/// Whether `given` is the file or a folder above it: by the last parts of its
/// path, or with more folders before it than the table has.
bool names(StringRef given, const std::string &file) {
  std::string path = "/" + std::filesystem::path(given.rtrim('/').str())
                               .lexically_normal()
                               .relative_path()
                               .string();
  std::string whole = "/" + file + "/";
  for (size_t end = whole.find('/', 1); end != std::string::npos;
       end = whole.find('/', end + 1)) {
    StringRef start = StringRef(whole).take_front(end);
    // A first folder alone, such as `lib`, ends too many paths.
    if (start.ends_with(path) ||
        (start.count('/') > 1 && StringRef(path).ends_with(start)))
      return true;
  }
  return false;
}

Lines linesIn(const LineTable &table, size_t file, Span span) {
  Lines lines;
  LineTable::Line first{uint32_t(file), span.first};
  LineTable::Line last{uint32_t(file), span.last};
  for (auto at = llvm::lower_bound(table.lines, first);
       at != table.lines.end() && *at <= last; ++at)
    lines.insert(at - table.lines.begin());
  return lines;
}

/// For each file, the runs of lines that a diff adds. A run that it only takes
/// away from is empty, and lies where the lines were.
std::map<std::string, std::vector<Span>> changesIn(StringRef diff) {
  static const llvm::Regex hunk("^@@ -[0-9,]+ \\+([0-9]+)(,0)?");
  std::map<std::string, std::vector<Span>> changes;
  std::vector<Span> *spans = nullptr;
  uint32_t next = 0;
  StringRef previous;
  for (StringRef line : llvm::split(diff, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (line.starts_with("+++ ") && previous.starts_with("--- ")) {
      StringRef path = line.drop_front(4).split('\t').first;
      path.consume_front("b/");
      spans = &changes[path.str()];
    } else if (hunk.match(line, &parts)) {
      parts[1].getAsInteger(10, next);
      next += !parts[2].empty();
    } else if (spans && !line.starts_with("--- ") && line != "-- " &&
               (line.starts_with("+") || line.starts_with("-"))) {
      if (spans->empty() || spans->back().last + 1 != next)
        spans->push_back({next, next - 1});
      if (line.starts_with("+"))
        spans->back().last = next++;
    } else if (line.empty() || line.starts_with(" ")) {
      ++next;
    }
    previous = line;
  }
  changes.erase("/dev/null");
  return changes;
}

Lines linesOfDiff(const std::map<std::string, std::vector<Span>> &changes,
                  const LineTable &table, std::vector<std::string> &unseen) {
  // A statement has its code on only some of its lines.
  static constexpr uint32_t near = 3;
  Lines all;
  for (const auto &[path, spans] : changes) {
    Lines own;
    for (auto [index, file] : llvm::enumerate(table.files))
      for (Span span : names(path, file) ? spans : std::vector<Span>()) {
        Lines lines = linesIn(table, index, span);
        own.merge(!lines.empty()
                      ? lines
                      : linesIn(table, index,
                                {span.first - std::min(span.first, near),
                                 span.last + near}));
      }
    if (own.empty())
      unseen.push_back(path);
    all.merge(own);
  }
  return all;
}

/// Nothing if no file has that name.
std::optional<Lines> linesOfPath(StringRef name, const LineTable &table) {
  static const llvm::Regex numbered("^(.*):([0-9]+)(-([0-9]+))?$");
  Span span;
  if (llvm::SmallVector<StringRef> parts; numbered.match(name, &parts)) {
    name = parts[1];
    parts[2].getAsInteger(10, span.first);
    (parts[4].empty() ? parts[2] : parts[4]).getAsInteger(10, span.last);
  }
  std::optional<Lines> lines;
  for (auto [index, file] : llvm::enumerate(table.files))
    if (names(name, file))
      (lines ? *lines : lines.emplace()).merge(linesIn(table, index, span));
  return lines;
}

std::string lettersOf(StringRef name) {
  std::string letters = name.lower();
  std::erase_if(letters, [](char c) { return !llvm::isAlnum(c); });
  return letters;
}

/// The files that it was seen to run, and those that are named after it: a few
/// kernels do not take a pass through all of its files.
Lines linesOfPass(const std::string &pass, const LineTable &table,
                  const PassFiles &survey) {
  std::string letters = lettersOf(pass);
  Lines lines;
  for (auto [index, file] : llvm::enumerate(table.files)) {
    std::filesystem::path path = file;
    if (survey.passOf(index) == pass ||
        lettersOf(path.stem().string()) == letters ||
        lettersOf(path.parent_path().filename().string()).starts_with(letters))
      lines.merge(linesIn(table, index, {}));
  }
  return lines;
}

Lines linesOf(const std::string &name, const LineTable &table,
              llvm::function_ref<const PassFiles &()> survey,
              std::vector<std::string> &notices) {
  if (std::optional<Lines> lines = linesOfPath(name, table))
    return *lines;
  if (std::error_code ignored; std::filesystem::exists(name, ignored)) {
    auto changes = changesIn(readText(name));
    if (changes.empty())
      throw InputError(fmt::format("--focus {}: it is neither a unified diff "
                                   "nor a source file that is measured",
                                   name));
    std::vector<std::string> unseen;
    Lines lines = linesOfDiff(changes, table, unseen);
    if (!unseen.empty())
      notices.push_back(
          fmt::format("--focus {}: no measured line is changed in {}", name,
                      fmt::join(unseen, ", ")));
    return lines;
  }
  std::string pass = StringRef(name).drop_front(name.find('/') + 1).str();
  if (!survey().passes().contains(pass))
    throw InputError(fmt::format(
        "--focus {}: no diff, measured .cpp file or pass has that name; the "
        "passes that run for this --arch are {}",
        name, fmt::join(survey().passes(), ", ")));
  Lines lines = linesOfPass(pass, table, survey());
  if (lines.empty())
    throw InputError(fmt::format(
        "--focus {}: no measured file belongs to that pass, which may be "
        "MLIR's or LLVM's own; name a file or a diff instead",
        name));
  return lines;
}

} // namespace

Focus findFocus(const std::string &name, const LineTable &table,
                llvm::function_ref<const PassFiles &()> survey,
                std::vector<std::string> &notices) {
  Lines lines = linesOf(name, table, survey, notices);
  if (lines.empty())
    throw InputError(fmt::format(
        "--focus {}: none of its lines has code that is measured; headers, "
        "Python, comments and declarations have none",
        name));
  return {name, {lines.begin(), lines.end()}};
}

} // namespace tilefuzz::harness
