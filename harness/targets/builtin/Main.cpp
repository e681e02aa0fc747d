// `tilefuzz-builtin`: the adapter for the in-tree compiler.

#include "compiler/Gaps.h"
#include "harness/run/Toolkit.h"
#include "harness/targets/builtin/Calling.h"
#include "harness/targets/builtin/Contract.h"
#include "harness/targets/builtin/WarmPtxas.h"
#include "harness/workers/Serve.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/NamedEnum.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::harness {
namespace {

/// Far above any compile that ends; a typical one takes under 0.1 s.
#ifdef TILEFUZZ_SANITIZED
constexpr double timeoutSeconds = 30;
constexpr const char *targetName = "builtin-sanitized";
#else
constexpr double timeoutSeconds = 10;
constexpr const char *targetName = "builtin";
#endif

std::vector<std::string> strings(const json::Object &object,
                                 llvm::StringRef field) {
  std::vector<std::string> found;
  json::Path::Root root;
  if (const json::Value *value = object.get(field))
    fromJSON(*value, found, root);
  return found;
}

json::Object refusal(program::Verdict verdict, const std::string &message) {
  return json::Object{{"type", "refused"},
                      {"verdict", llvm::StringRef(name(verdict))},
                      {"message", message}};
}

json::Array optionalPasses() {
  json::Array passes;
  for (const compiler::OptionalPass &pass : compiler::optionalPasses())
    passes.push_back(json::Object{{"stage", llvm::StringRef(pass.stage)},
                                  {"pass", llvm::StringRef(pass.name)},
                                  {"role", pass.role}});
  return passes;
}

json::Object unsupported() {
  json::Object reasons;
  for (const compiler::Gap &gap : compiler::gaps)
    reasons[llvm::StringRef(gap.feature)] = llvm::StringRef(gap.reason);
  return reasons;
}

/// For an architecture that ptxas lacks. A GPU's driver always knows its own.
std::string leaveToDriver(const Toolkit &toolkit, Arch arch, bool isOnGpu) {
  std::string lack =
      fmt::format("ptxas {} does not know {}", toolkit.version(), arch.name());
  if (!isOnGpu)
    throw EnvironmentError(lack + "; choose another with --arch, or set "
                                  "TILEFUZZ_CUDA to a toolkit that does");
  return lack + ", so the GPU's driver compiles the PTX, and no result can be "
                "blamed on ptxas; set TILEFUZZ_CUDA to a toolkit that does";
}

class Adapter {
public:
  json::Object greet(const json::Object &request) {
    toolkit.emplace();
    Arch arch = Arch::parse(request.getString("arch").value_or(""));
    std::vector<std::string> notices;
    assembles = toolkit->knows(arch.number());
    if (!assembles)
      notices.push_back(
          leaveToDriver(*toolkit, arch, request.getBoolean("gpu") == true));
    warmPtxas.emplace(toolkit->ptxas(), arch.name());
    std::vector<std::string> known = compiler::faultNames();
    std::vector<std::string> faults = strings(request, "faults");
    // The supervisor reports the unknown ones, as the user's mistake.
    std::erase_if(faults, [&](const std::string &fault) {
      return !llvm::is_contained(known, fault);
    });
    compiler.emplace(compiler::Options{arch.number(), toolkit->libdevice(),
                                       faults, announceStage,
                                       ptxVersionOf(*toolkit)});
    return json::Object{
        {"name", targetName},
        {"release", TILEFUZZ_VERSION},
        {"identity", json::Object{{"ptxas", toolkit->ptxas().string()},
                                  {"ptxas_version", toolkit->version()}}},
        {"contract", builtinContract(arch)},
        {"unsupported", unsupported()},
        {"costly", json::Array{std::string(compiler::costlyFeature)}},
        {"timeout", timeoutSeconds},
        {"optional_passes", optionalPasses()},
        {"notices", notices},
        {"faults", known}};
  }

  json::Object compile(const json::Object &request) {
    std::vector<std::string> emit = strings(request, "emit");
    std::vector<std::string> skip = strings(request, "skip");
    compiler::Result result = compiler->compile(
        program::parse(request.getString("source").value_or("")),
        {emit.begin(), emit.end()}, {skip.begin(), skip.end()});
    json::Object answer = finish(result, request);
    json::Object texts;
    for (auto &[form, text] : result.texts)
      texts[form] = std::move(text);
    answer["texts"] = std::move(texts);
    return answer;
  }

private:
  std::optional<Toolkit> toolkit;
  std::optional<WarmPtxas> warmPtxas;
  std::optional<compiler::Compiler> compiler;
  bool assembles = true;
  bool isFresh = true;

  /// A finding is confirmed in a fresh worker, so by an ordinary run of ptxas.
  std::optional<Failure> assemble(program::Artifact &artifact, bool optimize) {
    if (!std::exchange(isFresh, false) && optimize &&
        warmPtxas->assemble(artifact))
      return std::nullopt;
    return toolkit->assemble(artifact, optimize);
  }

  double assemblySeconds() const {
    return waitedSeconds() + warmPtxas->cpuSeconds();
  }

  json::Object finish(compiler::Result &result, const json::Object &request) {
    if (result.status != compiler::Result::Status::Compiled)
      return refusal(verdictOf(result.status), result.message);
    double before = assemblySeconds();
    if (assembles && request.getBoolean("assemble").value_or(true)) {
      announceStage("ptxas");
      if (std::optional<Failure> failure =
              assemble(result.artifact,
                       request.getBoolean("optimize_ptx").value_or(true))) {
        llvm::errs() << failure->log;
        result.texts["ptx"] = result.artifact.ptx;
        return refusal(failure->verdict, failure->message);
      }
    }
    return json::Object{{"type", "artifact"},
                        {"artifact", result.artifact},
                        {"optional_passes", optionalPasses()},
                        {"assemble_seconds", assemblySeconds() - before}};
  }
};

} // namespace
} // namespace tilefuzz::harness

int main() {
  tilefuzz::harness::Adapter adapter;
  return tilefuzz::harness::serve(
      [&](const json::Object &request) { return adapter.greet(request); },
      [&](const json::Object &request) { return adapter.compile(request); });
}
