// One table of examples, and the walk that gives each command its own.

#include "harness/cli/Examples.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tilefuzz::harness {
namespace {

struct Example {
  /// The command whose help shows it. Empty for the program's own.
  std::string_view command;
  std::string_view purpose;
  std::string_view line;
};

// clang-format off
constexpr auto examples = std::to_array<Example>({
    {"", "See what this machine can do, and what it lacks",
     "tilefuzz doctor"},
    {"", "Fuzz the Triton of a Python environment overnight",
     "tilefuzz fuzz --target triton:venv/bin/python --time 8h"},
    {"", "See what it found",
     "tilefuzz findings list"},
    {"", "Shrink a failing case of your own",
     "tilefuzz minimize case.tile --target triton -o repro.tile"},
    {"", "See a command's options and examples",
     "tilefuzz fuzz --help"},

    {"fuzz", "Watch it find a planted bug in the in-tree compiler",
     "tilefuzz fuzz --fault fp8-pad-assert --count 200"},
    {"fuzz", "Every night, and fail only on findings that are not known",
     "tilefuzz fuzz --target triton --time 8h --known known-findings.txt"},
    {"fuzz", "Fail only on bugs that the base build does not have",
     "tilefuzz fuzz --target triton --baseline triton:base/bin/python --time 5m"},
    {"fuzz", "Aim at the lines that you have changed, on every kind of GPU",
     "tilefuzz fuzz --target triton --arch all --focus change.diff --time 10m"},
    {"fuzz", "Search around kernels of your own",
     "tilefuzz fuzz --from cases --target triton --time 1h"},
    {"fuzz", "Fuzz the in-tree compiler with coverage guidance and sanitizers",
     "tilefuzz fuzz --engine libfuzzer --time 1h --out guided"},
    {"fuzz", "Fuzz Gluon, with random layouts",
     "tilefuzz fuzz --target gluon:venv/bin/python --time 1h"},
    {"fuzz", "Fuzz Pallas, in a Python that has JAX",
     "tilefuzz fuzz --target pallas:venv/bin/python --time 1h"},
    {"fuzz", "The third of eight machines",
     "tilefuzz fuzz --seed 7 --shard 3/8 --time 8h --out shards/3"},

    {"emulate", "Run a test suite that was written for a GPU",
     "tilefuzz emulate -- pytest tests/"},
    {"emulate", "Run a script as on an A100, with one autotune configuration",
     "tilefuzz emulate --arch sm_80 --configs 1 -- python train.py"},

    {"upgrade", "See whether a newer Triton breaks your kernels",
     "tilefuzz upgrade --old venv/bin/python --new next/bin/python -- train.py"},

    {"capture", "Save each launch of a script as a case",
     "tilefuzz capture -- python train.py"},
    {"capture", "Do so for a test suite, and see which cases fail on Triton",
     "tilefuzz capture --out cases --target triton -- pytest tests/"},
    {"capture", "Catch a compile that never ends",
     "tilefuzz capture --timeout 2m -- python train.py"},

    {"gen", "The same program on every machine",
     "tilefuzz gen --seed 1"},
    {"gen", "A program about dots, with no f64",
     "tilefuzz gen --seed 2 --profile dot --without f64 -o case.tile"},

    {"run", "See a finding fail again",
     "tilefuzz run tilefuzz-out/findings/ID"},
    {"run", "Judge a case on Triton, and say how precise it should be",
     "tilefuzz run case.tile --target triton --explain"},
    {"run", "Find the commit, with a Triton that is rebuilt at each step",
     "git bisect run tilefuzz run ID --expect ID"},

    {"compile", "The in-tree compiler's PTX",
     "tilefuzz compile case.tile --arch sm_80"},
    {"compile", "The case as a Triton kernel",
     "tilefuzz compile case.tile --emit triton"},
    {"compile", "The case as a Pallas kernel",
     "tilefuzz compile case.tile --emit pallas"},

    {"minimize", "Shrink a case that Triton gets wrong",
     "tilefuzz minimize case.tile --target triton -o repro.tile"},
    {"minimize", "With a test of your own, for ten minutes at most",
     "tilefuzz minimize case.tile --test ./still-fails.sh --time 10m"},
    {"minimize", "Shrink Triton IR that crashes Triton, whatever its ops",
     "tilefuzz minimize crash.ttir --warps 8 -o small.ttir"},

    {"import", "Make a case of the IR in a bug report",
     "tilefuzz import report.ttir -o case.tile"},
    {"import", "With the launch that the report names",
     "tilefuzz import matmul.ttir --scalar K=96 --grid 2,2 --stages 4"},

    {"bisect", "Which release broke it",
     "tilefuzz bisect ID --target triton:old/bin/python --target triton"},

    {"findings", "List a campaign's findings",
     "tilefuzz findings list --out nightly"},
    {"findings", "Read one of them",
     "tilefuzz findings show ID --out nightly"},
    {"findings list", "Those in tilefuzz-out",
     "tilefuzz findings list"},
    {"findings list", "Another campaign's, for a script",
     "tilefuzz findings list --out nightly --json"},
    {"findings show", "The text to file as a bug",
     "tilefuzz findings show ID"},
    {"findings mark", "It is filed, so it should no longer fail the job",
     "tilefuzz findings mark ID --link URL --known known-findings.txt"},
    {"findings join", "Two findings have one cause; keep the first",
     "tilefuzz findings join ID OTHER-ID"},
    {"findings split", "Undo a join",
     "tilefuzz findings split ID"},
    {"findings split", "One of its duplicates has a cause of its own",
     "tilefuzz findings split ID DUPLICATE.tile"},
    {"findings promote", "Keep its reproducer as a regression case",
     "tilefuzz findings promote ID -o corpus/regressions/fp8-pad.tile"},
    {"findings verify-fix", "Check that a patched Triton fixes it",
     "tilefuzz findings verify-fix ID --target triton:patched/bin/python"},

    {"report", "Write tilefuzz-out/report/, and then open its index.html",
     "tilefuzz report tilefuzz-out"},
    {"merge", "Merge the shards of a campaign",
     "tilefuzz merge shards/* --out nightly"},

    {"check", "The regression corpus, on the in-tree compiler",
     "tilefuzz check corpus"},
    {"check", "On Triton, in CI",
     "tilefuzz check corpus --target triton --junit junit.xml"},

    {"replay", "Run a campaign's findings on a machine that has only a GPU",
     "tilefuzz replay tilefuzz-out/findings --device gpu"},

    {"faults", "The names that --fault takes",
     "tilefuzz faults"},

    {"doctor", "Check the in-tree compiler",
     "tilefuzz doctor"},
    {"doctor", "Check a Triton, and insist on a GPU",
     "tilefuzz doctor --target triton:venv/bin/python --device gpu"},
});
// clang-format on

void addFooters(CLI::App &app, const std::string &command) {
  std::string text;
  for (const Example &example : examples)
    if (example.command == command)
      text += fmt::format("\n  # {}\n  {}", example.purpose, example.line);
  if (!text.empty())
    app.footer("Examples:" + text);
  for (CLI::App *child : app.get_subcommands([](CLI::App *) { return true; }))
    addFooters(*child,
               (command.empty() ? "" : command + " ") + child->get_name());
}

} // namespace

void addExamples(CLI::App &app) {
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
  // The commands share this formatter, which would refill the lines.
  app.get_formatter()->enable_footer_formatting(false);
#endif
  addFooters(app, "");
}

} // namespace tilefuzz::harness
