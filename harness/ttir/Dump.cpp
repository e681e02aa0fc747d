// Takes the location marks out of a dump, and reads what they say.

#include "harness/ttir/Dump.h"

#include "harness/targets/triton/Printers.h"
#include "harness/ttir/Paste.h"
#include "harness/ttir/PrettyMark.h"
#include "harness/ttir/ir/Generic.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::ttir {

using llvm::StringRef;
using program::Location;
using program::Origin;

static bool isNameCharacter(char each) {
  return llvm::isAlnum(each) || each == '_';
}

Dump::Dump(std::string_view text) : blanked(withoutMarkup(text)) {
  for (StringRef line : llvm::split(blanked, '\n')) {
    size_t start = lineStarts.emplace_back(line.data() - blanked.data());
    if (!blankDefinition(line))
      blankMarks(start, start + line.size());
  }
}

bool Dump::blankDefinition(StringRef line) {
  auto [left, right] = line.split('=');
  StringRef alias = left.trim();
  StringRef meaning = right.ltrim();
  bool isOrdinary = meaning.starts_with("loc(");
  if (!alias.starts_with("#") ||
      (!isOrdinary && alias.rtrim("0123456789") != "#loc"))
    return false;
  size_t start = line.data() - blanked.data();
  size_t end = start + line.size();
  size_t meaningStart = end - meaning.size();
  if (isOrdinary) {
    aliases[alias] = meaning.substr(4);
    ordinary[start] = line;
  } else if (auto mark =
                 readPrettyMark(StringRef(blanked).substr(meaningStart))) {
    aliases[alias] = mark->quoted;
    end = std::max(end, meaningStart + mark->length);
  }
  blankOut(blanked, start, end - start);
  return true;
}

/// A mark follows a whole op or argument. What looks like one after these
/// characters is an attribute or an operand.
static bool mayPrecedePrettyMark(StringRef before) {
  return !before.empty() && llvm::isSpace(before.back()) &&
         !before.rtrim().empty() &&
         !StringRef("=,:([{<").contains(before.rtrim().back());
}

void Dump::blankMarks(size_t start, size_t end) {
  for (size_t at = start; at < end;) {
    StringRef rest = StringRef(blanked).slice(at, end);
    std::optional<PrettyMark> pretty;
    if (!llvm::isSpace(rest[0]) &&
        mayPrecedePrettyMark(StringRef(blanked).take_front(at)))
      pretty = readPrettyMark(StringRef(blanked).substr(at));
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = rest.size();
    } else if (pretty) {
      marks[at] = pretty->quoted;
      length = pretty->length;
      blankOut(blanked, at, length);
    } else if (rest.starts_with("\"")) {
      length = stringLength(rest);
    } else if (rest.starts_with("loc(") &&
               (at == start || StringRef(" \t)>}").contains(blanked[at - 1]))) {
      // One that was cut short ends with its line.
      size_t inside = ir::balancedLength(rest.substr(4), "");
      marks[at] = rest.substr(4, inside);
      length = std::min(inside + 5, rest.size());
      ordinary[at] = rest.take_front(length);
      blankOut(blanked, at, length);
    }
    at += length;
  }
}

std::string Dump::ir(std::string_view file) const {
  return withoutProse(blanked, file);
}

std::string Dump::markedIr(std::string_view file) const {
  std::string text = ir(file);
  for (const auto &[start, mark] : ordinary) {
    StringRef before = StringRef(text).take_front(start).rtrim(' ');
    // A mark amid prose, as in a quoted error, now opens its line.
    bool isInIr = !before.empty() && !before.ends_with("\n");
    if (isInIr || !mark.starts_with("loc("))
      text.replace(start, mark.size(), mark);
  }
  return text;
}

size_t Dump::offsetOf(const Location &location) const {
  if (location.line < 1 || location.line > std::ssize(lineStarts))
    return blanked.size();
  return std::min(lineStarts[location.line - 1] + location.column - 1,
                  blanked.size());
}

/// A mark ends what it belongs to, after any regions.
StringRef Dump::markAfter(const Location &location, StringRef stops) const {
  size_t start = offsetOf(location);
  StringRef text = StringRef(blanked).substr(start);
  text = text.take_front(ir::balancedLength(text, stops));
  auto mark = marks.lower_bound(start + text.rtrim().size());
  bool isOwn = mark != marks.end() && mark->first < start + text.size();
  return isOwn ? StringRef(mark->second) : "";
}

static std::string unescape(StringRef text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = text[at];
    if (byte == '\\' && at + 2 < text.size() &&
        llvm::tryGetHexFromNibbles(text[at + 1], text[at + 2], byte))
      at += 2;
    else if (byte == '\\' && at + 1 < text.size())
      byte = text[++at];
    plain += static_cast<char>(byte);
  }
  return plain;
}

static bool isLibrary(StringRef file) {
  return file.contains("/triton/language/") || file.contains("/jax/_src/");
}

/// A call site names the callee before its caller. `budget` ends a cycle.
std::shared_ptr<const Origin> Dump::findOrigin(StringRef mark,
                                               int &budget) const {
  while (!(mark = mark.substr(mark.find_first_of("#\""))).empty() &&
         --budget > 0) {
    bool isAlias = mark.starts_with("#");
    StringRef token = mark.take_front(
        isAlias ? 1 + mark.drop_front().take_while(isNameCharacter).size()
                : stringLength(mark));
    mark = mark.drop_front(token.size());
    int line = 0;
    if (auto alias = aliases.find(token); alias != aliases.end()) {
      if (auto origin = findOrigin(alias->second, budget))
        return origin;
    } else if (!isAlias && mark.consume_front(":") &&
               !mark.consumeInteger(10, line) && line > 0 &&
               !isLibrary(token)) {
      return std::make_shared<Origin>(unescape(token.trim('"')), line);
    }
  }
  return nullptr;
}

std::shared_ptr<const Origin> Dump::originOf(const Location &op) const {
  int budget = 1000;
  return findOrigin(markAfter(op, "\n"), budget);
}

static std::string nameAt(StringRef text) {
  static const llvm::Regex madeUp("^([0-9]|arg[0-9]+$|cst(_[0-9]+)?$)");
  if (!text.consume_front("%"))
    return {};
  text = text.take_while(isNameCharacter);
  return madeUp.match(text) ? "" : text.str();
}

std::string Dump::resultName(const Location &op) const {
  StringRef results =
      StringRef(blanked).slice(offsetOf({op.line, 1}), offsetOf(op));
  // Triton names them all after the last, and numbers names that it has used.
  if (results.contains(':'))
    return {};
  static const llvm::Regex numbered("_[0-9]+$");
  return numbered.sub("", nameAt(results.ltrim()));
}

std::string Dump::argumentName(const Location &argument) const {
  std::string name = nameAt(StringRef(blanked).substr(offsetOf(argument)));
  if (!name.empty())
    return name;
  StringRef mark = markAfter(argument, ",\n");
  if (auto alias = aliases.find(mark); alias != aliases.end())
    mark = alias->second;
  if (!mark.consume_front("\""))
    return {};
  auto [given, rest] = mark.split('"');
  return !rest.starts_with(":") && llvm::all_of(given, isNameCharacter)
             ? given.str()
             : "";
}

std::string Dump::tidy() const {
  std::string closed = blanked;
  for (const auto &entry : llvm::reverse(marks)) {
    size_t start = closed.find_last_not_of(' ', entry.first) + 1;
    closed.erase(start, closed.find_first_not_of(' ', start) - start);
  }
  std::string text;
  for (StringRef line : llvm::split(closed, '\n'))
    if (!line.trim().empty())
      text.append(line).push_back('\n');
  return text;
}

static int parseCount(StringRef text) {
  int count = 0;
  if (text.trim().getAsInteger(10, count) || count < 1)
    throw InputError(
        fmt::format("'{}' is not a positive number", text.trim().str()));
  return count;
}

std::array<uint32_t, 3> parseGrid(StringRef text) {
  std::array<uint32_t, 3> grid = {1, 1, 1};
  size_t axis = 0;
  for (StringRef extent : llvm::split(text, ',')) {
    if (axis == grid.size())
      throw InputError("a grid has at most three axes");
    grid[axis++] = parseCount(extent);
  }
  return grid;
}

static void readSetting(LaunchComment &comment, StringRef key, StringRef text) {
  program::Launch &launch = comment.launch;
  const std::map<StringRef, int *> counts = {{"warps", &launch.warps},
                                             {"stages", &launch.stages},
                                             {"ctas", &launch.ctas}};
  if (key == "grid")
    launch.grid = parseGrid(text);
  else if (counts.contains(key))
    *counts.at(key) = parseCount(text);
  else if (key == "arch" && program::parseArch(text))
    comment.arch = *program::parseArch(text);
  else if (!comment.settings.read(key, text))
    throw InputError(fmt::format("'{}({})' is none of grid(X, Y, Z), warps(N), "
                                 "stages(N), ctas(N), arch(sm_NN), maxnreg(N), "
                                 "fusion(off), ftz(off) and debug(on)",
                                 key.str(), text.str()));
}

using triton::launchMark;

static LaunchComment readSettings(StringRef rest) {
  LaunchComment comment;
  rest = rest.ltrim();
  if (!rest.consume_front_insensitive("launch"))
    throw InputError(fmt::format("expected '{}'", launchMark.str()));
  while (!rest.trim().empty()) {
    auto [setting, after] = rest.split(')');
    auto [key, value] = setting.split('(');
    readSetting(comment, key.trim(), value);
    rest = after.ltrim(" ,");
  }
  return comment;
}

namespace {

struct LaunchLine {
  int number = 0;
  /// What follows `tilefuzz:`.
  std::string settings;
  /// Whether it stands amid a sentence.
  bool isMention = false;
};

} // namespace

/// Takes near misses too, so that they are refused and never dropped.
static std::vector<LaunchLine> findLaunchLines(StringRef text) {
  static const std::string setting = R"((grid|warps|stages|ctas|arch) *\()";
  static const llvm::Regex form(
      "(//+ *tilefuzz *:?|# *tilefuzz *:?|tilefuzz *:)"
      "( *launch.*|.*" +
          setting + ".*)$",
      llvm::Regex::IgnoreCase);
  static const llvm::Regex misnamed("^ *//[^(]{0,20}(launch +" + setting +
                                    ".*)$");
  static const llvm::Regex wrapped("^(" + setting + R"([^)]*\)[ ,]*)+$)");
  std::vector<LaunchLine> found;
  int number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    llvm::SmallVector<StringRef> match;
    if (line.contains_insensitive("tilefuzz") && form.match(line, &match)) {
      StringRef before = line.drop_back(match[0].size());
      found.push_back({number, match[2].str(), !before.trim().empty()});
    } else if (line.contains("launch") && misnamed.match(line, &match)) {
      found.push_back({number, match[1].str()});
    } else if (StringRef settings = line.trim(" /"); wrapped.match(settings)) {
      if (found.empty())
        found.push_back({number, "launch "});
      found.back().settings += settings;
    }
  }
  return found;
}

LaunchComment readLaunchComment(std::string_view text, std::string_view file) {
  std::string plain = withoutMarkup(text);
  llvm::replace(plain, '\t', ' ');
  std::vector<LaunchLine> lines = findLaunchLines(plain);
  if (!llvm::all_of(lines, std::mem_fn(&LaunchLine::isMention)))
    std::erase_if(lines, std::mem_fn(&LaunchLine::isMention));
  LaunchComment first;
  for (const LaunchLine &line : lines)
    try {
      LaunchComment comment = readSettings(line.settings);
      if (&line == lines.data())
        first = comment;
      else if (comment != first)
        throw InputError(fmt::format("line {} states another launch; keep one",
                                     lines[0].number));
    } catch (const InputError &error) {
      throw InputError(fmt::format(
          "{}:{}: {}{}", file, line.number, error.what(),
          line.isMention ? "; give the launch a line of its own" : ""));
    }
  return first;
}

} // namespace tilefuzz::harness::ttir
