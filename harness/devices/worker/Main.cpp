// `tilefuzz-device`: the worker that runs Artifacts.

#include "harness/devices/Messages.h"
#include "harness/devices/worker/Backend.h"
#include "harness/workers/Serve.h"
#include "program/ArtifactJson.h"

namespace json = llvm::json;
using namespace tilefuzz;

static json::Object run(harness::Backend &backend,
                        const json::Object &request) {
  program::Artifact artifact;
  json::Path::Root root;
  const json::Value *encoded = request.get("artifact");
  auto inputs = harness::decodeLaunches(request.get("inputs"));
  if (!encoded || !fromJSON(*encoded, artifact, root) || !inputs)
    throw std::runtime_error("a request needs an artifact and its inputs");

  json::Object answer{{"type", "outputs"}};
  std::vector<program::Memory> outputs;
  try {
    backend.load(artifact, request.getBoolean("fuse") == true);
    harness::announceStage("run");
    answer["approximate"] = backend.isApproximate();
    for (program::Memory memory : *inputs) {
      backend.launch(memory);
      outputs.push_back(std::move(memory));
    }
  } catch (const harness::KernelFailure &failure) {
    answer["verdict"] = llvm::StringRef(name(failure.verdict));
    answer["message"] = std::string(failure.what());
  }
  answer["outputs"] = harness::encodeLaunches(outputs, *inputs);
  return answer;
}

int main() {
  std::unique_ptr<harness::Backend> backend;
  return harness::serve(
      [&](const json::Object &request) {
        backend = request.getString("device") == "gpu"
                      ? harness::openGpu()
                      : harness::openEmulator();
        return backend->describe();
      },
      [&](const json::Object &request) { return run(*backend, request); });
}
