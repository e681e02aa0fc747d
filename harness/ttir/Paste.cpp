// Tells IR from the text around it by how a top-level item opens and closes.

#include "harness/ttir/Paste.h"

#include "harness/ttir/PrettyMark.h"
#include "harness/ttir/ir/Generic.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::ttir {

using llvm::StringRef;

void blankOut(std::string &text, size_t start, size_t length) {
  for (size_t at = start; at < start + length; ++at)
    text[at] = text[at] == '\n' ? '\n' : ' ';
}

static std::string withPlainSpaces(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    // A no-break space; then a zero-width one, and a stray byte order mark.
    if (text.consume_front("\xC2\xA0")) {
      plain += ' ';
    } else if (!text.consume_front("\xE2\x80\x8B") &&
               !text.consume_front("\xEF\xBB\xBF")) {
      plain += text.front();
      text = text.drop_front();
    }
  }
  return plain;
}

std::string withoutMarkup(StringRef text) {
  static const llvm::Regex quotedKernel("^[ \t]*>[> \t]*\"?tt\\.func",
                                        llvm::Regex::Newline);
  static const llvm::Regex fence("^(```+|~~~+)[A-Za-z]*");
  // Of CI's logs, torchrun and pytest.
  static const llvm::Regex logPrefix(
      R"(^([0-9-]{10}T[0-9:.]+Z ?|\[rank[0-9]+\]: ?|E( |$))+)");
  std::string plain = withPlainSpaces(text);
  StringRef margin = quotedKernel.match(plain) ? " \t>" : " \t";
  for (StringRef line : llvm::split(plain, '\n')) {
    llvm::SmallVector<StringRef> match;
    StringRef words =
        line.drop_front(logPrefix.match(line, &match) ? match[0].size() : 0)
            .ltrim(margin);
    if (fence.match(words, &match))
      words = words.drop_front(match[0].size());
    blankOut(plain, line.data() - plain.data(), line.size() - words.size());
  }
  return plain;
}

/// `{-#` opens the options of one of MLIR's reproducers.
static bool continuesOp(StringRef next) {
  return (next.starts_with("{") && !next.starts_with("{-#")) ||
         next.starts_with("attributes {") || next.starts_with(": () -> ()");
}

/// Of the module or the function that opens `text`. It ends with the first line
/// that leaves no bracket open, unless its body starts on the next.
static std::optional<size_t> lengthOfOp(StringRef text) {
  int depth = 0;
  std::optional<size_t> end;
  for (size_t at = 0; at < text.size(); ++at) {
    StringRef rest = text.substr(at);
    if (rest[0] == '\n' && depth <= 0 && !continuesOp(rest.ltrim()))
      break;
    if (rest[0] == '"')
      at += stringLength(rest) - 1;
    else if (rest.starts_with("//"))
      at += rest.split('\n').first.size() - 1;
    else if (rest[0] == '{' || rest[0] == '(')
      ++depth;
    else if ((rest[0] == '}' || rest[0] == ')') && --depth == 0)
      end = at + 1;
  }
  return depth <= 0 ? end : std::nullopt;
}

static size_t lineOf(StringRef text, StringRef part) {
  return text.take_front(part.data() - text.data()).count('\n') + 1;
}

/// The ops that open a line as `opening` says, and lie in no other of them.
static std::vector<StringRef>
findOps(StringRef text, const llvm::Regex &opening, std::string_view file) {
  std::vector<StringRef> ops;
  for (StringRef line : llvm::split(text, '\n')) {
    if ((!ops.empty() && line.begin() < ops.back().end()) ||
        !opening.match(line.ltrim()))
      continue;
    StringRef rest = text.substr(line.data() - text.data());
    std::optional<size_t> length = lengthOfOp(rest);
    if (!length)
      throw InputError(
          fmt::format("{}:{}: the IR that starts here leaves a bracket open; "
                      "was it cut short?",
                      file, lineOf(text, line)));
    ops.push_back(rest.take_front(*length));
  }
  return ops;
}

std::string withoutProse(StringRef text, std::string_view file) {
  static const llvm::Regex module(
      R"re(^((builtin\.)?module *(@[^{]*|attributes *)?\{|"builtin\.module" *\())re");
  static const llvm::Regex function(
      R"re(^(tt\.func [a-z ]*@|"tt\.func" *\())re");
  static const llvm::Regex alias("^[#!][A-Za-z_][A-Za-z0-9_.$-]* *=");
  std::vector<StringRef> items = findOps(text, module, file);
  if (items.size() > 1)
    throw InputError(fmt::format(
        "{}:{}: a second module starts here, after that of line {}; keep one",
        file, lineOf(text, items[1]), lineOf(text, items[0])));
  // MLIR puts a module around functions that have none.
  if (items.empty())
    items = findOps(text, function, file);
  if (items.empty())
    throw InputError(fmt::format("{}: it holds no Triton IR: no line starts "
                                 "with 'module {{' or 'tt.func'",
                                 file));
  StringRef above = text.take_front(items.back().begin() - text.begin());
  for (StringRef line : llvm::split(above, '\n'))
    if (alias.match(line.ltrim())) {
      StringRef rest = text.substr(line.data() - text.data());
      items.push_back(rest.take_front(ir::balancedLength(rest, "\n")));
    }

  std::string ir = text.str();
  blankOut(ir, 0, ir.size());
  for (StringRef item : items)
    llvm::copy(item, ir.begin() + (item.data() - text.data()));
  return ir;
}

} // namespace tilefuzz::harness::ttir
