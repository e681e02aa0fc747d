// Learns a target's optional passes from what it makes of two small kernels.

#include "harness/run/Skips.h"

#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness {

/// Any compiler takes the first. The second meets the passes that run only on
/// loops, dots and reductions.
static constexpr std::array probes = {R"(tile 1
buffer x : f32[1] = 1
buffer out : f32[1]
value = load x
store out, value
)",
                                      R"(tile 1
launch grid(1) warps(4) stages(3)
buffer x : f16[1024] = 1
buffer out : f32[1]
zero = const 0 : f32[32, 32]
product = for i from 0 to 4 step 1 carry(sum = zero) {
  from = block_ptr x shape(32, 32) strides(32, 1) offsets(0, 0) : block<f16>[32, 32]
  tile = load_block from
  next = dot tile, tile, sum
  yield next
}
rows = reduce_sum product axis(1)
total = reduce_sum rows axis(0)
store out, total
)"};

std::vector<program::Program> passProbes() {
  std::vector<program::Program> programs;
  programs.reserve(probes.size());
  for (const char *probe : probes)
    programs.push_back(program::parse(probe));
  return programs;
}

std::optional<std::vector<std::string>>
skippablePasses(Target &target, const CompileOptions &options) {
  const TargetInfo &info = target.info();
  std::optional<std::vector<std::string>> names;
  if (!info.optionalPasses.empty())
    names = info.optionalPasses;
  auto learn = [&](const Compilation &compilation) {
    if (!compilation.failure && !names)
      names.emplace();
    for (const OptionalPass &place : compilation.optionalPasses)
      if (!llvm::is_contained(*names, place.pass))
        names->push_back(place.pass);
  };
  const CompileOptions plain{.timeout = options.timeout,
                             .memoryBytes = options.memoryBytes,
                             .assemble = false};
  for (const program::Program &probe : passProbes()) {
    if (info.runsItself)
      learn(target.load(probe, plain));
    if (!info.runsItself || info.givesArtifacts)
      learn(target.compile(probe, plain));
  }
  target.refresh();
  return names;
}

std::vector<std::string>
checkSkips(const std::set<std::string> &skip, std::string_view targetName,
           const std::optional<std::vector<std::string>> &choices) {
  if (!choices)
    return {fmt::format("the target {} fails on a trivial kernel, so it is not "
                        "known whether it has the passes {}",
                        targetName, fmt::join(skip, ", "))};
  for (const std::string &pass : skip)
    if (!llvm::is_contained(*choices, pass))
      throw InputError(fmt::format(
          "the target {} has no optional pass named '{}'; {}", targetName, pass,
          choices->empty()
              ? "it lists none, so leave out --skip"
              : fmt::format("choose from {}", fmt::join(*choices, ", "))));
  return {};
}

} // namespace tilefuzz::harness
