// `tilefuzz-device`: the worker that runs Artifacts.

#include "harness/devices/Backend.h"
#include "harness/run/Execution.h"
#include "harness/workers/Serve.h"
#include "program/ArtifactJson.h"
#include "program/NamedEnum.h"

#include <llvm/ADT/StringExtras.h>

namespace json = llvm::json;
using namespace tilefuzz;

static void report(const harness::KernelFailure &failure,
                   json::Object &answer) {
  answer["verdict"] = llvm::StringRef(name(failure.verdict));
  answer["message"] = std::string(failure.what());
  answer["kind"] = enumName(failure.kind);
}

static json::Object load(harness::Backend &backend, const json::Object &request,
                         llvm::StringRef code) {
  program::Artifact artifact;
  json::Path::Root root;
  const json::Value *encoded = request.get("artifact");
  if (!encoded || !fromJSON(*encoded, artifact, root))
    throw std::runtime_error("a request to load needs an artifact");
  size_t ptxBytes = request.getInteger("ptx_bytes").value_or(0);
  artifact.ptx = code.substr(0, ptxBytes);
  artifact.cubin = llvm::arrayRefFromStringRef(code.substr(ptxBytes)).vec();

  json::Object answer{{"type", "loaded"}};
  harness::announceStage("load");
  try {
    backend.load(artifact, request.getBoolean("fuse") == true);
    answer["approximate"] = backend.isApproximate();
  } catch (const harness::KernelFailure &failure) {
    report(failure, answer);
  }
  return answer;
}

/// Launches the artifact that was loaded last.
static json::Object run(harness::Backend &backend, const json::Object &request,
                        std::string &attachment) {
  auto inputs = harness::decodeLaunches(request.get("inputs"), {}, attachment);
  if (!inputs)
    throw std::runtime_error("a request to run needs inputs");

  json::Object answer{{"type", "outputs"}};
  std::vector<program::Memory> outputs;
  harness::announceStage("run");
  try {
    for (program::Memory memory : *inputs) {
      backend.launch(memory);
      outputs.push_back(std::move(memory));
    }
  } catch (const harness::KernelFailure &failure) {
    report(failure, answer);
  }
  attachment.clear();
  answer["outputs"] = harness::encodeLaunches(outputs, *inputs, &attachment);
  return answer;
}

int main() {
  std::unique_ptr<harness::Backend> backend;
  return harness::serve(
      [&](const json::Object &request) {
        backend = request.getString("device") == "gpu"
                      ? harness::openGpu(static_cast<int>(
                            request.getInteger("index").value_or(0)))
                      : harness::openEmulator();
        return backend->describe();
      },
      [&](const json::Object &request, std::string &attachment) {
        return request.getString("type") == "load"
                   ? load(*backend, request, std::exchange(attachment, {}))
                   : run(*backend, request, attachment);
      });
}
