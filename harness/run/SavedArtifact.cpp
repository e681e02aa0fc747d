// Reads and writes `.artifact.json` files.

#include "harness/run/SavedArtifact.h"

#include "harness/run/Execution.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/StoredJson.h"

namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-artifact", 1};

SavedArtifact SavedArtifact::from(const Rig &rig,
                                  const program::Program &program,
                                  const program::Artifact &artifact) {
  return {rig.setup(), rig.target().info().contract, program, artifact};
}

std::string SavedArtifact::render() const {
  json::Object fields{{"setup", setup},
                      {"contract", contract},
                      {"program", print(program)},
                      {"artifact", artifact}};
  if (recording)
    fields["recording"] = json::Object{
        {"gpu", recording->gpu},
        {"outputs", encodeLaunches(recording->outputs, inputsOf(program))}};
  return format.render(std::move(fields));
}

SavedArtifact SavedArtifact::load(const std::filesystem::path &path) {
  SavedArtifact saved;
  format.read(path, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    std::string text;
    if (!mapper.map("setup", saved.setup) ||
        !mapper.map("contract", saved.contract) ||
        !mapper.map("program", text) || !mapper.map("artifact", saved.artifact))
      return false;
    saved.program = program::parse(text, path.string() + " (its program)");
    if (auto misfit = findMisfit(saved.artifact, saved.program))
      throw InputError(path.string() + ": " + *misfit);

    const json::Object *recorded = value.getAsObject()->getObject("recording");
    if (!recorded)
      return true;
    auto outputs =
        decodeLaunches(recorded->get("outputs"), inputsOf(saved.program));
    if (!outputs) {
      at.field("recording").report("expected outputs that fit the program");
      return false;
    }
    saved.recording = {recorded->getString("gpu").value_or("a GPU").str(),
                       std::move(*outputs)};
    return true;
  });
  return saved;
}

} // namespace tilefuzz::harness
