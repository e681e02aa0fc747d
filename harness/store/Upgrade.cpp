// Reads a kind and the ids of needs from the words of an old record.

#include "harness/store/Upgrade.h"

#include "harness/triage/Changes.h"
#include "harness/workers/Failure.h"

namespace tilefuzz::harness {

static program::FailureKind kindOf(const reports::Finding &finding) {
  using enum program::FailureKind;
  llvm::StringRef message = finding.message;
  if (namesOnlyAnEnding(message) ||
      message == "the pass stopped with no diagnostic")
    return Silent;
  if (finding.verdict == program::Verdict::Fault)
    return message.split(", at `").first.contains("shared memory")
               ? SharedMemoryFault
               : Other;
  if (message.contains(", but nothing should write it"))
    return StrayWrite;
  return message.contains(" as before the launch") ? MissingWrite : Other;
}

Exemplar upgraded(Exemplar exemplar) {
  reports::Finding &finding = exemplar.stored.finding;
  if (finding.kind)
    return exemplar;
  finding.kind = kindOf(finding);
  for (const Change &change : changesOf(exemplar.repro))
    if (llvm::is_contained(finding.needs, change.text))
      finding.needIds.push_back(change.id);
  return exemplar;
}

} // namespace tilefuzz::harness
