// `tilefuzz doctor` and `tilefuzz faults`: what this installation can do.

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/run/Toolkit.h"
#include "harness/targets/Registry.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <unistd.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

ExitStatus faultsCommand(const Arguments &arguments) {
  std::vector<std::string> faults = openTarget({})->info().faults;
  emitResult(arguments.json ? reports::render(json::Object{{"faults", faults}})
                            : llvm::join(faults, "\n") + "\n");
  return ExitStatus::Clean;
}

namespace {

constexpr std::string_view smallCase = R"(tile 1
buffer x : f32[128] = whole(seed 1, -8, 8)
buffer out : f32[128]
i = range : i32[128]
from = splat x : ptr<f32>[128]
sources = addptr from, i
value = load sources
doubled = add value, value
to = splat out : ptr<f32>[128]
places = addptr to, i
store places, doubled
)";

/// Puts the lines after the first under the report's last column.
std::string indented(llvm::StringRef text) {
  return llvm::join(llvm::split(text.rtrim(), '\n'),
                    fmt::format("\n{:17}", ""));
}

using Cause = EnvironmentError::Cause;

/// What to do about a problem whose own message does not say, or nothing.
using Remedy = llvm::function_ref<std::string(Cause)>;

class Examination {
public:
  /// `check` gives the detail to show, or throws EnvironmentError.
  bool examine(const std::string &name, bool isNeeded,
               llvm::function_ref<std::string()> check, Remedy remedy = {}) {
    std::string status = "ok";
    std::string detail;
    std::string advice;
    try {
      detail = check();
    } catch (const EnvironmentError &error) {
      status = isNeeded ? "failed" : "absent";
      detail = llvm::StringRef(error.what()).rtrim();
      advice = remedy ? remedy(error.cause) : "";
      isHealthy &= !isNeeded;
    }
    text += fmt::format("{:<7} {:<8} {}\n", status, name,
                        indented(detail + "\n" + advice));
    rows.push_back(json::Object{{"name", name},
                                {"status", status},
                                {"detail", reports::textToJSON(detail)},
                                {"remedy", reports::textToJSON(advice)}});
    return status == "ok";
  }

  bool isWell() const { return isHealthy; }

  ExitStatus conclude(bool asJson) {
    emitResult(asJson ? reports::render(json::Object{
                            {"ok", isHealthy}, {"checks", std::move(rows)}})
                      : text);
    return isHealthy ? ExitStatus::Clean : ExitStatus::BadEnvironment;
  }

private:
  std::string text;
  json::Array rows;
  bool isHealthy = true;
};

std::string describeTarget(const Rig &rig) {
  const TargetInfo &info = rig.target().info();
  std::string text = describe(rig.setup());
  auto addLine = [&](const std::string &line) { text += "\n" + line; };
  for (const auto &[key, value] : info.identity)
    addLine(key + ": " + value);
  for (const auto &[feature, reason] : info.unsupported)
    addLine("lacks " + feature + ": " + reason);
  for (const std::string &notice : rig.notices())
    addLine("note: " + notice);
  return text;
}

std::string checkFiles() {
  std::vector<std::string> missing;
  auto require = [&](const fs::path &path, int mode) {
    if (access(path.c_str(), mode) != 0)
      missing.push_back(
          fmt::format("{}: {}", path.string(), std::strerror(errno)));
  };
  require(binaryDirectory() / "tilefuzz-builtin", X_OK);
  require(binaryDirectory() / "tilefuzz-device", X_OK);
  require(resourceDirectory() / "adapters", R_OK);
  if (!missing.empty())
    throw EnvironmentError(llvm::join(missing, "\n"));
  return binaryDirectory().parent_path();
}

std::string remedyForFiles(Cause) {
  if (std::getenv("TILEFUZZ_BIN"))
    return "Unset TILEFUZZ_BIN, or set it to the folder that has tilefuzz.";
  return "Unpack the whole tarball again, or run make. To have tilefuzz "
         "elsewhere, link to it: a copy cannot find its files.";
}

std::string checkScratch() {
  ScratchDirectory scratch;
  writeFile(scratch.path() / "probe", std::string(1 << 20, ' '));
  return scratch.path().parent_path();
}

std::string remedyForScratch(Cause cause) {
  return cause == Cause::NoScratch
             ? ""
             : "Free some space there, or set TMPDIR to another folder.";
}

std::string remedyForToolkit(Cause) {
  // The scripts are beside bin/ in the tarball, and further up in a checkout.
  std::string script = "scripts/install-cuda";
  fs::path root = binaryDirectory();
  for (int level = 0; level < 3; ++level) {
    root = root.parent_path();
    if (access((root / script).c_str(), X_OK) == 0) {
      script = root / script;
      break;
    }
  }
  return fmt::format(
      "The builtin target needs it, and Triton brings its own. "
      "To fetch it from PyPI, without root: {}{}",
      std::getenv("TILEFUZZ_CUDA") ? "unset TILEFUZZ_CUDA; " : "", script);
}

std::string remedyForGpu(Cause cause) {
  std::string advice = "See what nvidia-smi says of it.";
  if (cause == Cause::NoDriver)
    advice = "Install NVIDIA's driver, or start the container with --gpus all.";
  else if (cause == Cause::StubDriver)
    advice = "Take the toolkit's stubs folder out of LD_LIBRARY_PATH.";
  else if (cause == Cause::NoGpu)
    advice = "Check CUDA_VISIBLE_DEVICES, or ask the scheduler for a GPU.";
  return advice + " Without a GPU, the default is --device emulator.";
}

std::string checkKernel(Rig &rig) {
  Trial trial = rig.run(program::parse(smallCase));
  if (trial.verdict != program::Verdict::Pass)
    throw EnvironmentError(fmt::format("a small kernel gets {}: {}",
                                       name(trial.verdict), trial.message));
  return "a small kernel passes";
}

std::string remedyForKernel(Cause) {
  return "Try --device emulator and --device none, to tell a broken GPU from a "
         "broken compiler.";
}

} // namespace

ExitStatus doctorCommand(const Arguments &arguments) {
  RigChoice choice = arguments.rigChoice();
  const TargetKind &kind = allTargets().kindOf(choice.target.spec);
  Examination examination;
  // A check is left out when it would only repeat an earlier one's failure.
  examination.examine("files", true, checkFiles, remedyForFiles);
  examination.examine("scratch", true, checkScratch, remedyForScratch);
  if (!examination.isWell())
    return examination.conclude(arguments.json);

  auto checkToolkit = [] {
    Toolkit toolkit;
    return fmt::format("{}, version {}", toolkit.ptxas().string(),
                       toolkit.version());
  };
  auto checkGpu = [] {
    Device gpu(Device::Kind::Gpu);
    return fmt::format("{}, {}", gpu.model(), gpu.arch().name());
  };
  examination.examine("toolkit", kind.needsToolkit, checkToolkit,
                      remedyForToolkit);
  examination.examine("gpu", choice.device == "gpu", checkGpu, remedyForGpu);

  std::optional<Rig> rig;
  if (examination.isWell() &&
      examination.examine(
          "target", true,
          [&] { return describeTarget(rig.emplace(choice, allTargets())); },
          [&](Cause cause) {
            bool isAbsent =
                cause == Cause::CannotStart || cause == Cause::NoHello;
            return std::string(isAbsent ? kind.remedy : "");
          }))
    examination.examine(
        "kernel", true, [&] { return checkKernel(*rig); }, remedyForKernel);
  return examination.conclude(arguments.json);
}

} // namespace tilefuzz::harness
