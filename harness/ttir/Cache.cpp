// Reads the `.json` that Triton writes beside each kernel's IR.

#include "harness/ttir/Cache.h"

#include "harness/targets/triton/OwnIr.h"
#include "program/Error.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness::ttir {

static fs::path beside(fs::path file, const char *extension) {
  std::error_code ignored;
  file.replace_extension(extension);
  return fs::is_regular_file(file, ignored) ? file : fs::path();
}

std::vector<fs::path> findCached(const fs::path &folder) {
  std::vector<fs::path> found;
  try {
    for (const fs::path &file : fs::recursive_directory_iterator(folder)) {
      if (file.extension() != ".ttgir" || beside(file, ".json").empty())
        continue;
      // Gluon has no Triton IR, and its `.source` needs passes of its own.
      fs::path optimized = beside(file, ".ttir"),
               first = beside(file, ".source");
      found.push_back(optimized.empty() ? file
                      : first.empty()   ? optimized
                                        : first);
    }
  } catch (const fs::filesystem_error &error) {
    throw InputError(fmt::format("cannot read {}: {}", error.path1().string(),
                                 error.code().message()));
  }
  llvm::sort(found);
  return found;
}

std::optional<LaunchComment> readCachedLaunch(const fs::path &ir) {
  fs::path file = beside(ir, ".json"), laidOut = beside(ir, ".ttgir");
  if (file.empty() || laidOut.empty())
    return std::nullopt;
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(readText(file));
  if (!parsed)
    throw InputError(
        fmt::format("{}: {}", file.string(), toString(parsed.takeError())));
  const llvm::json::Object *options = parsed->getAsObject();
  if (!options || !options->getInteger("num_warps"))
    return std::nullopt;
  auto count = [&](const char *name) {
    return int(std::max<int64_t>(options->getInteger(name).value_or(1), 1));
  };
  LaunchComment comment{.launch = {.warps = count("num_warps"),
                                   .stages = count("num_stages"),
                                   .ctas = count("num_ctas")},
                        .settings = triton::settingsIn(*options)};
  if (const llvm::json::Object *target = options->getObject("target"))
    comment.arch = int(target->getInteger("arch").value_or(0));
  // The `.json` counts the warps that specialisation adds.
  std::string layouts = readText(laidOut);
  if (llvm::SmallVector<llvm::StringRef> match;
      llvm::Regex(R"(\.num-warps" = ([0-9]+))").match(layouts, &match))
    match[1].getAsInteger(10, comment.launch.warps);
  return comment;
}

} // namespace tilefuzz::harness::ttir
