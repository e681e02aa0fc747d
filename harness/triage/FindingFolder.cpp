// Reads and writes the files of a finding.

#include "harness/triage/FindingFolder.h"

#include "harness/triage/SavedArtifact.h"
#include "harness/triage/StoredJson.h"
#include "program/Text.h"
#include "reports/Json.h"

namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr StoredFormat format{"tilefuzz-finding", 1};
static constexpr std::string_view recordName = "finding.json";

bool FindingFolder::exists() const {
  std::error_code ignored;
  return std::filesystem::exists(root / recordName, ignored);
}

StoredFinding FindingFolder::load() const {
  StoredFinding stored;
  format.read(root / recordName, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    return mapper.map("finding", stored.finding) &&
           mapper.map("setup", stored.setup);
  });
  stored.finding.repro = repro();
  return stored;
}

void FindingFolder::saveCase(const Rig &rig, const program::Program &original,
                             const FailingCase &smallest) const {
  const Trial &trial = smallest.trial;
  writeFile(root / "original.tile", print(original));
  writeFile(repro(), print(smallest.program));
  writeFile(root / "log.txt",
            trial.log.empty() ? trial.message + "\n" : trial.log);
  if (!trial.artifact)
    return;
  writeFile(root / "minimal.ptx", trial.artifact->ptx);
  writeFile(
      root / std::string("minimal").append(artifactSuffix),
      SavedArtifact::from(rig, smallest.program, *trial.artifact).render());
}

void FindingFolder::saveRecord(const StoredFinding &stored) const {
  // The folder may be moved, so the record holds no path to it.
  reports::Finding finding = stored.finding;
  finding.repro = repro().filename();
  writeFile(root / recordName,
            format.render(
                json::Object{{"finding", finding}, {"setup", stored.setup}}));
}

} // namespace tilefuzz::harness
