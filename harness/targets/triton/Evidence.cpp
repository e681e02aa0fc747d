// Reads the folder that `adapter/tilefuzz_triton/exhibits.py` writes.

#include "harness/targets/triton/Evidence.h"

#include "harness/emit/ScriptCheck.h"

namespace tilefuzz::harness::triton {

/// In CPU seconds. Most compiles reach their last pass sooner.
static constexpr double firstDeadline = 1;

static std::string quoteForShell(llvm::StringRef text) {
  std::string quoted = "'";
  for (char each : text)
    quoted += each == '\'' ? R"('\'')" : std::string(1, each);
  return quoted + "'";
}

/// `saved` is a pass manager's text, or a reproducer that holds one.
static std::string passCommandFor(llvm::StringRef saved) {
  if (llvm::StringRef rest = saved.rsplit("pipeline: \"").second; !rest.empty())
    saved = rest.split('"').first;
  // Triton's managers take any op, but the tool wants its top one named.
  llvm::StringRef passes = saved.trim();
  while (passes.consume_front("builtin.module(") ||
         passes.consume_front("any("))
    passes = passes.drop_back();
  return "triton-opt before.mlir --pass-pipeline=" +
         quoteForShell("builtin.module(" + passes.str() + ")");
}

Evidence gatherEvidence(const Charge &charge, double timeout,
                        CompileSaving compile) {
  ScratchDirectory folder;
  bool stopsCompile = !emit::needsLaunch(charge.failure);
  llvm::json::Object wanted{
      {"folder", folder.path().string()},
      {"stage", charge.guilty.stage},
      {"pass", charge.guilty.pass},
      {"stops_compile", stopsCompile && charge.guilty == charge.failure.place}};
  CompileOptions options = {.timeout = timeout,
                            .memoryBytes = charge.options.memoryBytes,
                            .assemble = false};
  // A hang need only be followed until it begins.
  if (stopsCompile && charge.failure.verdict == program::Verdict::Timeout)
    options.timeout = std::min(firstDeadline, timeout);
  for (;; options.timeout = std::min(2 * options.timeout, timeout)) {
    std::optional<Failure> failure = compile(options, wanted).failure;
    if (!failure || failure->verdict != program::Verdict::Timeout ||
        failure->place == charge.failure.place || options.timeout >= timeout)
      break;
  }

  Evidence evidence;
  for (const auto &entry : std::filesystem::directory_iterator(folder.path())) {
    std::string name = entry.path().filename();
    std::string contents = readFile(entry.path());
    if (name == "call.py")
      evidence.call = std::move(contents);
    else if (name == "pipeline")
      evidence.passCommand = passCommandFor(contents);
    else
      evidence.files[name] = std::move(contents);
  }
  return evidence;
}

} // namespace tilefuzz::harness::triton
