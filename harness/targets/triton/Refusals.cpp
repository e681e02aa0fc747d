// The one table of Triton's documented refusals, and the causes of the rest.

#include "harness/targets/triton/Refusals.h"

#include "harness/workers/Backtrace.h"

#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::triton {

using program::Verdict;

namespace {

struct Refusal {
  /// The same words in another stage are a finding.
  std::string_view stage;
  /// An extended regular expression for the cause.
  std::string_view pattern;
  std::string_view reason;
  Verdict verdict = Verdict::Unsupported;
};

constexpr auto refusals = std::to_array<Refusal>({
    {"frontend",
     "Input shapes should have M >= |must be >= 16!|small blocks not supported",
     smallDotReason},
    {"frontend", "Unsupported (lhs )?dtype fp64", "tl.dot does not take f64"},
    {"frontend",
     "fp8e4nv not supported in this architecture|fp8e4nv.* CUDA arch < ",
     "e4m3 needs a newer architecture"},
    {"frontend", "KeyError: 'fp8e(4nv|5)'|no attribute 'float8e(4nv|5)'",
     "this release is older than the fp8 type"},
    {"frontend",
     "Block pointers have been removed|'tt.make_tensor_ptr' is unknown|"
     "no attribute 'make_block_ptr'",
     "this release has no block pointers"},
    {"frontend", "no attribute 'permute'",
     "this release transposes only matrices"},
    {"frontend", "no attribute 'make_tensor_descriptor'",
     "this release makes no tensor descriptors in a kernel"},
    {"frontend",
     "no attribute '(gather|flip|join|split|clamp|reduce|associative_scan)'",
     "this release is older than the function"},
    {"frontend", "only support flipping the last dimension",
     "this release flips only the last axis"},
    {"frontend",
     "no attribute 'range'|unexpected keyword argument "
     "'(loop_unroll_factor|flatten|warp_specialize)'",
     "this release is older than the loop option"},
    {"frontend", "tensor descriptors must not wrap tensor types",
     "this release writes a descriptor's shape without a tensor type"},
    {"frontend", "requires attribute 'allow_reorder'",
     "this release must be told that a reshape keeps the order"},
    {"frontend", "no attribute 'math'", "this release is older than tl.math"},
    {"frontend", "unexpected keyword argument 'fp_downcast_rounding'",
     "this release is older than rounding modes"},
    {"frontend", "unexpected keyword argument 'input_precision'",
     "this release has only allow_tf32"},
    {"frontend", "unexpected keyword argument 'acc'",
     "this release is older than tl.dot's accumulator"},
    {"frontend", "0d block_type is forbidden",
     "this release makes only tiles with tl.full"},
    {"frontend", "'tt.fp_to_fp' invalid kind of type",
     "this release defines tt.fp_to_fp only on tiles"},
    {"frontend", "unexpected type fp8e|assert False in computation_type_impl",
     "this release promotes the choices of tl.where, and fp8 has no promotion"},
    {"ptxas", "Insufficient registers|Register allocation failed",
     "a block this large has too few registers for each thread",
     Verdict::Resources},
});

/// What follows `mark` on the first line of `log` that has it.
std::optional<std::string> findAfter(llvm::StringRef log,
                                     llvm::StringRef mark) {
  size_t at = log.find(mark);
  if (at == llvm::StringRef::npos)
    return std::nullopt;
  return log.substr(at + mark.size()).split('\n').first.trim().str();
}

/// MLIR turns a signal inside a pass into a failure of the pass manager, so the
/// exception alone does not tell an error from an assertion or a crash.
void readCauseFromLog(Failure &failure) {
  llvm::StringRef log = failure.log;
  std::optional<std::string> error;
  // Those of ptxas come first: Triton wraps them in an "error: " of its own.
  for (llvm::StringRef mark : {" error   : ", " fatal   : ", "error: "})
    if (!error)
      error = findAfter(log, mark);
  bool isInPass = failure.place.stage != "frontend";
  if (std::optional<std::string> assertion = findAssertion(log)) {
    failure.verdict = Verdict::Assert;
    if (isInPass)
      failure.message = *assertion;
  } else if (std::optional<std::string> fatal = findAfter(log, "LLVM ERROR:")) {
    failure.verdict = Verdict::Crash;
    failure.message = "LLVM ERROR: " + *fatal;
  } else if (error && llvm::StringRef(*error).starts_with(
                          "Failures have been detected")) {
    failure.verdict = Verdict::Crash;
    failure.message = "the pass stopped with no diagnostic";
  } else if (error) {
    failure.message = *error;
  }
}

} // namespace

void diagnose(Failure &failure) {
  if (failure.verdict != Verdict::CompileError)
    return;
  readCauseFromLog(failure);
  failure.frames = findFrames(failure.log, "tilefuzz_triton", failure.message);
  for (const Refusal &refusal : refusals) {
    if (refusal.stage == failure.place.stage &&
        llvm::Regex(refusal.pattern).match(failure.message)) {
      failure.verdict = refusal.verdict;
      failure.message = refusal.reason;
      return;
    }
  }
}

void addDiagnostic(Failure &failure) {
  // Before 3.0, this one error stands for any that the lowering reports.
  if (!llvm::StringRef(failure.message).contains("Failed to translate"))
    return;
  if (std::optional<std::string> error = findAfter(failure.log, "error: "))
    failure.message += " " + *error;
}

bool rejectsArchitecture(const Failure &failure) {
  return llvm::Regex("is not a recognized processor|not defined for option "
                     "'gpu-name'|Unsupported \\.target|"
                     "computeCapability > [0-9]+ not supported")
      .match(failure.log);
}

} // namespace tilefuzz::harness::triton
