// part-bench: Google Benchmark cases for each part that a program goes through.
// One iteration is the whole sample, and `length` is that of
// generator::Options.

#include "compiler/Compiler.h"
#include "compiler/Gaps.h"
#include "emulator/Emulator.h"
#include "generator/Generator.h"
#include "harness/reduce/Minimizer.h"
#include "harness/run/Toolkit.h"
#include "harness/run/Trial.h"
#include "harness/targets/builtin/Contract.h"
#include "harness/targets/builtin/WarmPtxas.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <benchmark/benchmark.h>
#include <llvm/Support/CommandLine.h>

using namespace tilefuzz;
using benchmark::Counter;
using benchmark::State;
using program::Program;

static llvm::cl::OptionCategory category("Benchmark options");
static llvm::cl::opt<unsigned> seeds("programs",
                                     llvm::cl::desc("The sample's size"),
                                     llvm::cl::init(100),
                                     llvm::cl::cat(category));

static constexpr int arch = 90;
/// The length at which programs have ten times the usual ops.
static constexpr int tenfold = 13;

static std::vector<Program> generateSample(int64_t length) {
  std::vector<Program> programs;
  programs.reserve(seeds);
  for (uint64_t seed = 0; seed < seeds; ++seed)
    programs.push_back(
        generator::generate(seed, {.without = compiler::unwantedFeatures(),
                                   .length = int(length)}));
  return programs;
}

static const std::vector<Program> &sample(int64_t length) {
  static std::map<int64_t, std::vector<Program>> samples;
  if (!samples.contains(length))
    samples[length] = generateSample(length);
  return samples[length];
}

using Compiled = std::vector<std::pair<const Program *, program::Artifact>>;

/// Without the programs that need too much shared memory.
static const Compiled &compiledSample(int64_t length) {
  static std::map<int64_t, Compiled> samples;
  if (samples.contains(length))
    return samples[length];
  compiler::Compiler compiler({arch, harness::Toolkit().libdevice()});
  for (const Program &program : sample(length))
    if (compiler::Result result = compiler.compile(program);
        result.status == compiler::Result::Status::Compiled)
      samples[length].emplace_back(&program, std::move(result.artifact));
  return samples[length];
}

/// Reports the time for one program and for one op, and a program's mean size.
static void report(State &state, size_t programs, int64_t ops) {
  auto timeFor = [](size_t count) {
    return Counter(double(count),
                   Counter::kIsIterationInvariantRate | Counter::kInvert);
  };
  state.counters["program"] = timeFor(programs);
  state.counters["op"] = timeFor(ops);
  state.counters["ops"] = double(ops) / double(programs);
}

static void report(State &state, const std::vector<Program> &programs) {
  int64_t ops = 0;
  for (const Program &program : programs)
    ops += countOps(program);
  report(state, programs.size(), ops);
}

static void report(State &state, const Compiled &compiled) {
  int64_t ops = 0;
  for (const auto &[program, artifact] : compiled)
    ops += countOps(*program);
  report(state, compiled.size(), ops);
}

static void generate(State &state) {
  std::vector<Program> programs;
  while (state.KeepRunning())
    programs = generateSample(state.range());
  report(state, programs);
}

static void printAndParse(State &state) {
  const std::vector<Program> &programs = sample(state.range());
  while (state.KeepRunning())
    for (const Program &program : programs)
      benchmark::DoNotOptimize(program::parse(print(program)));
  report(state, programs);
}

/// What a campaign asks of the oracle for a program that passes.
static void judge(State &state) {
  const std::vector<Program> &programs = sample(state.range());
  oracle::Contract contract = harness::builtinContract(arch);
  while (state.KeepRunning()) {
    for (const Program &program : programs) {
      for (size_t set = 0; set < program.inputSets(); ++set) {
        oracle::Prediction prediction(program, set, contract);
        benchmark::DoNotOptimize(prediction.tightness());
        state.PauseTiming();
        program::Memory outputs = prediction.representative();
        state.ResumeTiming();
        std::map<program::DType, oracle::ErrorBins> errors;
        prediction.countErrors(outputs, errors);
        if (!prediction.compare(outputs).empty())
          return state.SkipWithError("the oracle refuses its own outputs");
      }
    }
  }
  report(state, programs);
}

/// Times one stage of whole compiles, and gives its passes' milliseconds for
/// one program.
static void compileStage(State &state, std::string_view wanted) {
  const std::vector<Program> &programs = sample(state.range());
  std::map<std::string, double> passes;
  std::optional<harness::CpuTimer> timer;
  compiler::Compiler compiler(
      {.arch = arch,
       .libdevice = harness::Toolkit().libdevice(),
       .onStage = [&](std::string_view stage, std::string_view pass) {
         timer.reset();
         if (stage == wanted)
           timer.emplace(passes[std::string(pass)]);
       }});
  while (state.KeepRunning()) {
    passes.clear();
    for (const Program &program : programs) {
      compiler.compile(program);
      timer.reset();
    }
    double total = 0;
    for (const auto &[pass, seconds] : passes) {
      total += seconds;
      state.counters["ms:" + pass] = 1e3 * seconds / double(programs.size());
    }
    state.SetIterationTime(total);
  }
  report(state, programs);
}

/// `run` assembles one artifact, and gives the CPU time of that.
static void timeAssembly(State &state,
                         llvm::function_ref<double(program::Artifact &)> run) {
  const Compiled &compiled = compiledSample(1);
  while (state.KeepRunning()) {
    double seconds = 0;
    for (program::Artifact artifact : llvm::make_second_range(compiled)) {
      seconds += run(artifact);
      if (artifact.cubin.empty())
        return state.SkipWithError("a kernel was not assembled");
    }
    state.SetIterationTime(seconds);
  }
  report(state, compiled);
}

static void assembleAfresh(State &state) {
  harness::Toolkit toolkit;
  timeAssembly(state, [&](program::Artifact &artifact) {
    double before = harness::waitedSeconds();
    toolkit.assemble(artifact, /*optimize=*/true);
    return harness::waitedSeconds() - before;
  });
}

static void assembleInFork(State &state) {
  harness::WarmPtxas ptxas(harness::Toolkit().ptxas(), "sm_90");
  timeAssembly(state, [&](program::Artifact &artifact) {
    double before = ptxas.cpuSeconds();
    ptxas.assemble(artifact);
    return ptxas.cpuSeconds() - before;
  });
}

/// Decodes each kernel, and runs it on all its input sets.
static void emulate(State &state) {
  const Compiled &compiled = compiledSample(state.range());
  while (state.KeepRunning()) {
    for (const auto &[program, artifact] : compiled) {
      state.PauseTiming();
      std::vector<program::Memory> inputs = harness::inputsOf(*program);
      state.ResumeTiming();
      emulator::Kernel kernel(artifact);
      for (program::Memory &memory : inputs)
        if (emulator::Outcome outcome = kernel.run(memory);
            outcome.status != emulator::Outcome::Status::Finished)
          return state.SkipWithError(outcome.message.c_str());
    }
  }
  report(state, compiled);
}

/// The minimizer's own work on the first ten programs with a `dot`, for a
/// compiler that takes no time, and fails on every `dot`.
static void minimize(State &state) {
  auto hasDot = [](const Program &program, int /*lane*/ = 0) {
    return features(program).contains("dot");
  };
  std::vector<Program> failing;
  for (const Program &program : sample(state.range()))
    if (hasDot(program) && failing.size() < 10)
      failing.push_back(program);
  int64_t tests = 0;
  while (state.KeepRunning())
    for (const Program &program : failing)
      tests += harness::minimize(program, hasDot,
                                 {.contract = oracle::Contract::weakest()})
                   .tests;
  report(state, failing);
  state.counters["tests"] =
      Counter(double(tests) / double(failing.size()), Counter::kAvgIterations);
}

template <typename... Arguments>
static auto *add(const std::string &name, Arguments... arguments) {
  return benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->Unit(benchmark::kMillisecond)
      ->ArgName("length")
      ->Arg(1);
}

int main(int count, char **words) {
  benchmark::Initialize(&count, words);
  llvm::cl::HideUnrelatedOptions(category);
  llvm::cl::ParseCommandLineOptions(count, words);
  add("generate", generate)->Arg(tenfold);
  add("print-and-parse", printAndParse)->Arg(tenfold);
  add("judge", judge)->Arg(tenfold);
  for (const char *stage : {"tile", "layout", "llvm", "ptx"})
    add(std::string("compile/") + stage, compileStage, stage)
        ->Arg(tenfold)
        ->UseManualTime();
  add("assemble/afresh", assembleAfresh)->UseManualTime();
  add("assemble/in-a-fork", assembleInFork)->UseManualTime();
  add("emulate", emulate)->Arg(tenfold);
  add("minimize", minimize)->Arg(tenfold);
  return benchmark::RunSpecifiedBenchmarks() == 0;
}
