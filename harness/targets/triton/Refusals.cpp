// The one table of Triton's refusals.
//
// A row stands for a feature that a release does not offer, and holds only for
// the releases that do not. Their bounds come from the wheels on PyPI.

#include "harness/targets/triton/Refusals.h"

#include <llvm/Support/Regex.h>

namespace tilefuzz::harness::triton {

using program::Verdict;

namespace {

constexpr Release newest(INT_MAX, 0);

struct Refusal {
  /// An extended regular expression for the cause.
  std::string_view pattern;
  std::string_view reason;
  /// The first release that has the feature.
  Release before = newest;
  /// For a feature that was removed, the last release that had it: a build from
  /// source keeps that number until the next release branches.
  Release since;
  /// Whether the program is one that the row is about.
  bool (*applies)(const Attempt &) = nullptr;
  /// The same words in another stage are a finding.
  std::string_view stage = "frontend";
  program::FailureKind kind = program::FailureKind::Other;
};

constexpr std::string_view noBlockPointers =
    "this release has no block pointers";
constexpr std::string_view noFunction =
    "this release is older than the function";
constexpr std::string_view noLoopOption =
    "this release is older than the loop option";

// clang-format off
constexpr auto refusals = std::to_array<Refusal>({
    // The NVIDIA back end's `min_dot_size`, which the message quotes.
    {.pattern = "Input shapes should have M >= |must be >= 16!|small blocks not supported",
     .reason = "tl.dot has a minimum operand size",
     .applies = [](const Attempt &at) { return hasSmallDot(at.program, at.release); },
     .kind = program::FailureKind::SmallDot},
    // PTX ISA, cvt: e4m3 needs sm_89. Releases before 3.0 ask for sm_90, as clusters do.
    {.pattern = "fp8e4nv not supported in this architecture|fp8e4nv.* CUDA arch < ",
     .reason = "e4m3 needs a newer architecture",
     .applies = [](const Attempt &at) { return !(at.release < Release(3, 0) ? at.arch->hasClusters : at.arch->hasFp8); }},

    // The verifier of `ttg.warp_specialize` states this rule.
    {.pattern = "warp-specialized kernels requires num_warps to be a multiple of 4",
     .reason = "warp specialisation needs a multiple of 4 warps",
     .applies = [](const Attempt &at) { return at.program.launch.warps % 4 != 0; },
     .stage = "ttgir"},

    // Removed on purpose, as the first of these says in whichever release.
    {"Block pointers have been removed", noBlockPointers},
    {.pattern = "no attribute 'make_block_ptr'", .reason = noBlockPointers, .since = {3, 9}},
    {.pattern = "'tt.make_tensor_ptr' is unknown", .reason = noBlockPointers, .since = {3, 7}},
    {.pattern = "tensor descriptors must not wrap tensor types",
     .reason = "this release writes a descriptor's shape without a tensor type", .since = {3, 7}},

    // Not there yet.
    {"no attribute 'make_block_ptr'", noBlockPointers, {2, 1}},
    {"no attribute 'math'", "this release is older than tl.math", {2, 1}},
    {"no attribute '(reduce|associative_scan)'", noFunction, {2, 1}},
    {"KeyError: 'fp8e(4nv|5)'|no attribute 'float8e(4nv|5)'", "this release is older than the fp8 type", {2, 2}},
    {"unexpected keyword argument 'acc'", "this release is older than tl.dot's accumulator", {2, 2}},
    {"0d block_type is forbidden", "this release makes only tiles with tl.full", {2, 2}},
    {"no attribute 'permute'", "this release transposes only matrices", {3, 0}},
    {"no attribute '(flip|join|split|clamp|histogram|sort)'", noFunction, {3, 0}},
    {"cannot import name 'libdevice'|No module named 'triton.language.extra'",
     "this release is older than tl.extra.libdevice", {3, 0}},
    {"no attribute 'range'", noLoopOption, {3, 0}},
    {"unexpected keyword argument 'fp_downcast_rounding'", "this release is older than rounding modes", {3, 0}},
    {"unexpected keyword argument 'input_precision'", "this release has only allow_tf32", {3, 0}},
    {"unexpected keyword argument 'loop_unroll_factor'", noLoopOption, {3, 2}},
    {"no attribute 'dot_scaled'", noFunction, {3, 2}},
    {"unexpected keyword argument '([lr]hs_k_pack|fast_math)'", "this release is older than the option of tl.dot_scaled", {3, 4}},
    {"no attribute 'assume'", noFunction, {3, 2}},
    {"requires attribute 'allow_reorder'", "this release must be told that a reshape keeps the order", {3, 2}},
    {"unexpected type fp8e|assert False in computation_type_impl",
     "this release promotes the choices of tl.where, and fp8 has no promotion", {3, 2}},
    {"no attribute 'gather'", noFunction, {3, 3}},
    {"unexpected keyword argument 'flatten'", noLoopOption, {3, 3}},
    {"'tt.fp_to_fp' invalid kind of type", "this release defines tt.fp_to_fp only on tiles", {3, 3}},
    {"no attribute 'make_tensor_descriptor'", "this release makes no tensor descriptors in a kernel", {3, 4}},
    {"histogram.. got an unexpected keyword argument 'mask'", "this release's histogram takes no mask", {3, 4}},
    {"atomic_add does not support bf16", "this release has no atomics on bf16", {3, 4}},
    {"only support flipping the last dimension", "this release flips only the last axis", {3, 4}},
    {"unexpected keyword argument 'warp_specialize'", noLoopOption, {3, 4}},
    {"no attribute 'topk'", noFunction, {3, 4}},
    {"unexpected keyword argument 'disable_licm'", noLoopOption, {3, 5}},
    {"Unsupported (lhs )?dtype fp64", "tl.dot does not take f64", {3, 5}},
    {"no attribute 'atomic_load'", noFunction, {3, 9}},
    {"unknown attribute .cache_policy.|'tt' provides no attribute parsing hook", "this release's IR has clauses for caching", {3, 9}},
    {.pattern = "failed to legalize operation 'arith.negf'",
     .reason = "this release's IR has no negation of tiles", .before = {3, 8}, .stage = "ttgir"},
});
// clang-format on

} // namespace

Release releaseNumber(llvm::StringRef version) {
  int major = 0;
  int minor = 0;
  if (version.consumeInteger(10, major) || !version.consume_front(".") ||
      version.consumeInteger(10, minor))
    return {INT_MAX - 1, 0};
  return {major, minor};
}

bool hasSmallDot(const program::Program &program, Release release) {
  bool found = false;
  walk(program.body, [&](const program::Op &op) {
    if (op.kind != program::OpKind::Dot)
      return;
    const program::Type &left = program.typeOf(op.operands[0]);
    int64_t least = 256 / bitWidth(left.dtype);
    if (release < Release(3, 8))
      least = std::max<int64_t>(least, 16);
    found |= left.shape.back() < least;
    if (release < Release(3, 5))
      for (int64_t extent :
           llvm::ArrayRef(program.typeOf(op.result()).shape).take_back(2))
        found |= extent < (release < Release(3, 3) ? least : 16);
  });
  return found;
}

void excuseRefusal(Failure &failure, const Attempt &attempt) {
  for (const Refusal &refusal : refusals)
    if (refusal.stage == failure.place.stage &&
        attempt.release >= refusal.since && attempt.release < refusal.before &&
        llvm::Regex(refusal.pattern).match(failure.message) &&
        (!refusal.applies || refusal.applies(attempt))) {
      failure.verdict = Verdict::Unsupported;
      failure.message = refusal.reason;
      failure.kind = refusal.kind;
      return;
    }
}

Arch statedArch(llvm::StringRef text) {
  static const llvm::Regex target(R"(\.target"? *= *"cuda:([0-9]+))");
  llvm::SmallVector<llvm::StringRef> match;
  int arch = 0;
  if (target.match(text, &match))
    match[1].getAsInteger(10, arch);
  return arch;
}

std::optional<std::string> findMisuse(const program::Source &source,
                                      Arch arch) {
  if (!llvm::Regex(R"(tt\.func("| +(public|@)))").match(source.text))
    return "the IR has no kernel, which is a public 'tt.func'";
  if (Arch stated = statedArch(source.text); stated && stated != arch)
    return "the IR has the layouts of " + stated.name() +
           "; pass that as --arch";
  return std::nullopt;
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
