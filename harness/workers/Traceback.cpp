// Parses Python's tracebacks, and follows their chain of causes.

#include "harness/workers/Traceback.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {

using llvm::StringRef;

static PythonException parse(StringRef traceback, StringRef ignoredFolder) {
  static const llvm::Regex form(R"re(^  File "(.*)", line [0-9]+, in (.*)$)re");
  namespace path = llvm::sys::path;
  PythonException exception;
  bool followsFrame = false;
  for (StringRef line : llvm::split(traceback, '\n')) {
    if (!line.starts_with(" ")) {
      exception.message = line.rtrim();
      break;
    }
    if (std::exchange(followsFrame, false) && line.starts_with("    "))
      exception.statement = line.trim();
    llvm::SmallVector<StringRef> parts;
    if (!form.match(line, &parts) ||
        (!ignoredFolder.empty() &&
         path::filename(path::parent_path(parts[1])) == ignoredFolder))
      continue;
    exception.frames.push_back(
        (path::filename(parts[1]) + ":" + parts[2]).str());
    exception.statement.clear();
    followsFrame = true;
  }
  std::ranges::reverse(exception.frames);
  return exception;
}

/// Without its module.
static StringRef typeIn(StringRef message) {
  StringRef name = message.take_while([](char each) {
    return llvm::isAlnum(each) || StringRef("_.<>").contains(each);
  });
  return name.substr(name.rfind('.') + 1);
}

std::optional<PythonException> findException(StringRef log, StringRef message,
                                             StringRef ignoredFolder) {
  constexpr StringRef heading = "Traceback (most recent call last):\n";
  constexpr StringRef link =
      "The above exception was the direct cause of the following exception:";
  std::optional<PythonException> found;
  while (log.contains(heading)) {
    auto [before, traceback] = log.rsplit(heading);
    PythonException exception = parse(traceback, ignoredFolder);
    StringRef type = typeIn(exception.message);
    if (!type.empty() && (message.empty() || type == typeIn(message)))
      found = std::move(exception);
    // An earlier one that is no cause was handled.
    log = before.rtrim().ends_with(link) ? before : "";
  }
  return found;
}

} // namespace tilefuzz::harness
