// Refuses the outputs that would destroy something.

#include "harness/cli/Outputs.h"

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/workers/Files.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

/// /dev/stdout may lead to a file, which the shell has just made.
static bool holdsSomething(const fs::path &file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && !fs::is_empty(file, ignored) &&
         !file.string().starts_with("/dev/std");
}

void refuseForeignFile(const fs::path &file, std::string_view mark) {
  if (holdsSomething(file) && readFile(file).find(mark) == std::string::npos)
    throw InputError(fmt::format("{} exists and was not written by tilefuzz; "
                                 "choose another path, or remove it",
                                 file.string()));
}

static void keepOriginal(const fs::path &file) {
  fs::path copy = file.string() + ".orig";
  std::error_code ignored;
  for (int count = 2; fs::exists(fs::symlink_status(copy, ignored)); ++count)
    copy = fmt::format("{}.orig-{}", file.string(), count);
  storeFile(copy, readFile(file));
  showNotices({"the original is kept as " + copy.string()});
}

/// A case, IR, PTX, a cubin or an artifact. Python may be the user's own.
static bool isOfOurKind(llvm::StringRef text) {
  static const llvm::Regex start(
      R"(^(tile [0-9]+|\.target sm_|module |; ModuleID|target triple)|"tilefuzz-artifact")",
      llvm::Regex::Newline);
  return text.starts_with("\177ELF") || start.match(text);
}

void protectUsersFiles(const Arguments &arguments) {
  refuseForeignFile(arguments.junit, junitMark);
  // A run that ends in an error must not leave the last one's results.
  if (holdsSomething(arguments.junit))
    writeOutput(arguments.junit, "");
  fs::path output = arguments.output;
  if (!holdsSomething(output))
    return;
  std::vector<std::string> inputs = arguments.paths;
  llvm::append_range(inputs, arguments.from);
  bool isInput = llvm::any_of(inputs, [&](const std::string &input) {
    std::error_code ignored;
    return fs::equivalent(input, output, ignored) ||
           fs::equivalent(input, fs::absolute(output).parent_path(), ignored);
  });
  if (isInput && arguments.command == minimizeCommand)
    return keepOriginal(output);
  if (isInput)
    throw InputError(fmt::format(
        "{} is also the input, and would be overwritten; name another with -o",
        output.string()));
  if (arguments.command == compileCommand && output.extension() == ".tile")
    throw InputError(fmt::format("{} is a case, which 'compile' will not "
                                 "overwrite; name another with -o",
                                 output.string()));
  if (!isOfOurKind(readFile(output)))
    keepOriginal(output);
}

} // namespace tilefuzz::harness
