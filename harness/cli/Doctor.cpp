// `tilefuzz doctor` and `tilefuzz faults`: what this installation can do.

#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/targets/Registry.h"
#include "harness/targets/Toolkit.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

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

class Examination {
public:
  /// `check` gives the detail to show, or throws EnvironmentError.
  bool examine(const std::string &name, bool isNeeded,
               llvm::function_ref<std::string()> check) {
    std::string status = "ok";
    std::string detail;
    try {
      detail = check();
    } catch (const EnvironmentError &error) {
      status = isNeeded ? "failed" : "absent";
      detail = error.what();
      isHealthy &= !isNeeded;
    }
    text += fmt::format("{:<7} {:<8} {}\n", status, name, detail);
    rows.push_back(json::Object{{"name", name},
                                {"status", status},
                                {"detail", reports::textToJSON(detail)}});
    return status == "ok";
  }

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
  auto addLine = [&](const std::string &line) {
    text += fmt::format("\n{:17}{}", "", line);
  };
  for (const auto &[key, value] : info.identity)
    addLine(key + ": " + value);
  for (const auto &[feature, reason] : info.unsupported)
    addLine("lacks " + feature + ": " + reason);
  for (const std::string &notice : rig.notices())
    addLine("note: " + notice);
  return text;
}

} // namespace

ExitStatus doctorCommand(const Arguments &arguments) {
  RigChoice choice = arguments.rigChoice();
  Examination examination;
  examination.examine("toolkit", choice.target.spec == "builtin", [] {
    Toolkit toolkit;
    return fmt::format("{}, version {}", toolkit.ptxas().string(),
                       toolkit.version());
  });
  examination.examine("gpu", choice.device == "gpu", [] {
    Device gpu(Device::Kind::Gpu);
    return fmt::format("{}, sm_{}", gpu.model(), gpu.arch());
  });
  std::optional<Rig> rig;
  if (examination.examine("target", true,
                          [&] { return describeTarget(rig.emplace(choice)); }))
    examination.examine("kernel", true, [&] {
      Trial trial = rig->run(program::parse(smallCase));
      if (trial.verdict != program::Verdict::Pass)
        throw EnvironmentError(fmt::format("a small kernel gets {}: {}",
                                           name(trial.verdict), trial.message));
      return std::string("a small kernel passes");
    });
  return examination.conclude(arguments.json);
}

} // namespace tilefuzz::harness
