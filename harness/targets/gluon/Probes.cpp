// The table of probes.

#include "harness/targets/gluon/Probes.h"

#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness::gluon {

/// `statements` make the f32 tile `y` from `x`, which `sources` point at.
static program::Program probe(std::string_view statements) {
  return program::parse(fmt::format(R"(# A probe of Gluon.
tile 2
buffer in : f32[1024] = whole(seed 1, -2, 2)
buffer out : f32[1024]
lanes = range : i32[1024]
in_base = splat in : ptr<f32>[1024]
sources = addptr in_base, lanes
x = load sources
{}
out_base = splat out : ptr<f32>[1024]
destinations = addptr out_base, lanes
store destinations, y
)",
                                    statements));
}

std::vector<Probe> spellingProbes(Arch arch) {
  std::vector<Probe> probes = {
      {&Dialect::barrier, probe("barrier\ny = neg x")},
      {&Dialect::clamp, probe("y = clamp x, x, x")},
      {&Dialect::batchedFma, probe("a = reshape x : f32[4, 16, 16]\n"
                                   "d = dot a, a, a\n"
                                   "y = reshape d : f32[1024]")},
      {&Dialect::indexedAccess,
       probe("y = neg x via(\"linear([])\") write(exchange) read(gather)")},
      {&Dialect::reinterpret,
       probe("y = neg x via(\"linear([])\") write(bits)")}};
  if (arch >= 80) {
    probes.push_back({&Dialect::asyncLoad,
                      probe("y = load sources via(\"swizzled(1, 1, 1, [0])\") "
                            "issue(async)")});
    probes.push_back(
        {&Dialect::cachePolicy, probe("y = load sources policy(l1)")});
  }
  if (arch >= 100)
    probes.push_back(
        {&Dialect::pairs, probe("y = add x, x issue(pairs) "
                                "layout(\"blocked([2], [32], [1], [0])\")")});
  if (arch >= 100 && arch < 120)
    probes.push_back(
        {&Dialect::registerLayoutMethod,
         probe("a = reshape x : f32[64, 16]\n"
               "b = const 1 : f32[16, 16]\n"
               "d = dot a, b, a precision(tf32) layout(\"tmem([64, 16])\")\n"
               "y = reshape d : f32[1024]")});
  return probes;
}

program::Program basicProbe() { return probe("y = neg x via(\"linear([])\")"); }

} // namespace tilefuzz::harness::gluon
