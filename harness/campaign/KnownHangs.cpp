// Tries a short deadline first, and the whole one if no known hang explains it.

#include "harness/campaign/KnownHangs.h"

#include "harness/triage/Recognition.h"
#include "harness/triage/Signature.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

/// In CPU seconds. Hardly one generated program in a hundred needs the least.
static double shortDeadlineOf(const Rig &rig) {
  return std::max(rig.timeout() / 20, 2.0);
}

HurriedTrial
runPastKnownHangs(Rig &rig, const program::Program &program, const How &how,
                  llvm::ArrayRef<std::shared_ptr<const Exemplar>> known) {
  std::map<std::string, std::string> hangsBySignature;
  for (const std::shared_ptr<const Exemplar> &each : known)
    if (const reports::Finding &finding = each->stored.finding;
        finding.verdict == Verdict::Timeout && !finding.ran &&
        isSameError(*each, finding.signature, program))
      hangsBySignature.emplace(finding.signature, finding.id);
  How hurried = how;
  hurried.timeout = shortDeadlineOf(rig);
  // The overrun of a large program starts a search for a small one.
  if (hangsBySignature.empty() || hurried.timeout >= rig.timeout() ||
      isLarge(program))
    return {rig.run(program, how)};

  Trial first = rig.run(program, hurried);
  if (first.verdict != Verdict::Timeout || first.ran())
    return {std::move(first)};
  auto hang = hangsBySignature.find(signatureOf(first, program));
  if (hang == hangsBySignature.end()) {
    Trial whole = rig.run(program, how);
    whole.cpu.compile += first.cpu.compile;
    return {std::move(whole)};
  }
  first.fail({Verdict::Slow, first.place,
              fmt::format("given up early in {}, where a known finding hangs",
                          first.place.str())});
  return {std::move(first), hang->second};
}

} // namespace tilefuzz::harness
