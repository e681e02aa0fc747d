// Runs the four, one after another, and divides their times.

#include "bench/speed/AgainstTriton.h"

#include "bench/speed/PeakMemory.h"
#include "harness/campaign/Campaign.h"
#include "harness/campaign/Lanes.h"
#include "harness/targets/Registry.h"
#include "harness/targets/triton/TritonTarget.h"
#include "program/Analysis.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::bench {
namespace {

using namespace harness;
using program::Program;
using Clock = std::chrono::steady_clock;

/// In CPU seconds, for the campaign and the bare loop alike.
constexpr double compileDeadline = 10;

struct Kernels {
  std::mutex mutex;
  std::vector<std::pair<Program, program::Artifact>> all;
};

/// Assembles every kernel, as the bare loop does, and keeps it for the
/// emulator.
class Keeping : public Target {
public:
  Keeping(std::unique_ptr<Target> inner, Kernels &kernels)
      : inner(std::move(inner)), kernels(kernels) {}

  const TargetInfo &info() const override { return inner->info(); }
  void refresh() override { inner->refresh(); }
  std::unique_ptr<Target> clone() const override {
    return std::make_unique<Keeping>(inner->clone(), kernels);
  }

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    CompileOptions assembling = options;
    assembling.assemble = true;
    Compilation compilation = inner->compile(program, assembling);
    std::unique_lock lock(kernels.mutex);
    if (!compilation.failure)
      kernels.all.emplace_back(program, compilation.artifact);
    return compilation;
  }

private:
  std::unique_ptr<Target> inner;
  Kernels &kernels;
};

/// The last moment at which every lane was still busy. After it, the clock
/// would measure little but the slowest program.
struct Pace {
  int64_t programs = 0;
  double seconds = 0;

  void note(int64_t done, double at, const Comparison &comparison) {
    if (done > programs && done <= comparison.programs - comparison.jobs + 1)
      *this = {done, at};
  }
};

/// CPU seconds. Zero for a program that was not compiled.
struct Times {
  double toPtx = 0, toCubin = 0, inTree = 0;
};

class Session {
public:
  explicit Session(const Comparison &comparison)
      : comparison(comparison), times(comparison.programs) {
    choice.device = comparison.device;
    choice.compile.timeout = compileDeadline;
    choice.target = {.spec = "triton:" + comparison.python};
    triton = openTarget(choice.target);
    Chooser chooser(
        {.seed = comparison.seed, .shunned = shunnedBy(triton->info())}, 0,
        comparison.jobs - 1);
    programs.resize(comparison.programs);
    forEach(programs.size(), [&](int, size_t index) {
      programs[index] = chooser.choose(int64_t(index)).program;
    });
    fmt::print("Triton {}, {} programs, -j {}\n", triton->info().release,
               programs.size(), comparison.jobs);
  }

  void run() {
    double bareRate = runBareLoop();
    runInTree();
    runCampaign(bareRate);
    runEmulator();
  }

private:
  const Comparison &comparison;
  RigChoice choice;
  std::unique_ptr<Target> triton;
  std::vector<Program> programs;
  std::vector<Times> times;
  Kernels kernels;
  /// For one program, in CPU seconds: Triton's mean to a cubin, and all that
  /// the bare loop uses.
  double meanCompile = 0, bareCpu = 0;

  void forEach(size_t count,
               const std::function<void(int lane, size_t)> &work) const {
    std::atomic<size_t> next = 0;
    Lanes().run(comparison.jobs, [&](int lane) {
      for (size_t index = 0; (index = next++) < count;)
        work(lane, index);
    });
  }

  void printShare(std::string_view part, double seconds) const {
    fmt::print("  {:<22}{:7.2f} ms a program, {:.2f}% of Triton's compile\n",
               part, 1e3 * seconds, 100 * seconds / meanCompile);
  }

  std::unique_ptr<Worker> startBareLoop() const {
    auto worker = std::make_unique<Worker>(
        "Triton's bare loop",
        Command{{comparison.python,
                 resourceDirectory() / "../bench/bare_triton.py",
                 std::to_string(choice.target.arch.number())}});
    worker->greet({});
    return worker;
  }

  /// Gives the CPU time, also of a compile that fails.
  double compileBare(std::unique_ptr<Worker> &worker, size_t index) {
    if (llvm::any_of(features(programs[index]), [&](const std::string &name) {
          return triton->info().unsupported.contains(name);
        }))
      return 0;
    Reply reply = worker->call(triton::requestFor(*triton, programs[index]),
                               {.cpuSeconds = compileDeadline});
    times[index] = {reply.message.getNumber("to_ptx").value_or(0),
                    reply.message.getNumber("to_cubin").value_or(0)};
    if (reply.end != Reply::End::Answered)
      worker = startBareLoop();
    return reply.cpuSeconds;
  }

  /// Gives its programs a second. Unlike the campaign's, its workers start
  /// before the clock does.
  double runBareLoop() {
    std::vector<std::unique_ptr<Worker>> workers(comparison.jobs);
    std::mutex mutex;
    int64_t done = 0;
    Pace pace;
    Lanes().run(comparison.jobs,
                [&](int lane) { workers[lane] = startBareLoop(); });
    Clock::time_point start = Clock::now();
    forEach(programs.size(), [&](int lane, size_t index) {
      double seconds = compileBare(workers[lane], index);
      std::unique_lock lock(mutex);
      bareCpu += seconds / double(programs.size());
      pace.note(++done,
                std::chrono::duration<double>(Clock::now() - start).count(),
                comparison);
    });
    int64_t compiled = 0;
    for (const Times &each : times) {
      compiled += each.toCubin > 0;
      meanCompile += each.toCubin;
    }
    if (compiled == 0)
      throw EnvironmentError(
          "the bare loop compiled nothing; it needs Triton 3.6 or later");
    meanCompile /= double(compiled);
    double rate = double(pace.programs) / pace.seconds;
    fmt::print("  {:<22}{:7.2f} programs/s; {} compiled, in {:.0f} ms each\n",
               "bare compile loop", rate, compiled, 1e3 * meanCompile);
    return rate;
  }

  void runInTree() {
    std::vector<std::unique_ptr<Target>> targets(comparison.jobs);
    forEach(programs.size(), [&](int lane, size_t index) {
      if (times[index].toPtx == 0)
        return;
      // The first compile would be charged with the worker's start.
      if (!targets[lane]) {
        targets[lane] = openTarget({});
        targets[lane]->compile(programs[index], {.assemble = false});
      }
      Compilation compilation =
          targets[lane]->compile(programs[index], {.assemble = false});
      times[index].inTree = compilation.compileSeconds;
      if (compilation.failure)
        times[index] = {};
    });
    double theirs = 0, ours = 0, count = 0;
    for (const Times &each : times) {
      theirs += each.toPtx;
      ours += each.inTree;
      count += each.toPtx > 0;
    }
    fmt::print("  {:<22}{:7.1f} ms in Triton, {:.1f} ms in-tree: {:.2f} times "
               "as fast, on {} programs\n",
               "to PTX", 1e3 * theirs / count, 1e3 * ours / count,
               theirs / ours, count);
  }

  void runCampaign(double bareRate) {
    ScratchDirectory out;
    Pace pace;
    CampaignOptions options{.programs = {.seed = comparison.seed},
                            .count = comparison.programs,
                            .jobs = comparison.jobs,
                            .varyOneIn = 0,
                            .variesPasses = false,
                            .out = out.path(),
                            .triageShare = 0,
                            .avoidsFindings = false};
    // Even without diagnoses, each failure is confirmed in a fresh worker.
    options.onProgress = [&](const reports::Campaign &now) {
      pace.note(now.programs,
                now.seconds - now.cpuSeconds.triage / comparison.jobs,
                comparison);
    };
    std::vector<std::string> notices;
    std::vector<Rig> rigs;
    rigs.emplace_back(choice,
                      std::make_unique<Keeping>(triton->clone(), kernels),
                      openDevice(choice.device, choice.target.arch, notices));
    PeakMemory memory;
    reports::Campaign campaign = harness::runCampaign(std::move(rigs), options);

    const reports::CpuSeconds &cpu = campaign.cpuSeconds;
    auto count = double(campaign.programs);
    double rate = double(pace.programs) / pace.seconds;
    fmt::print("  {:<22}{:7.2f} programs/s: {:.1f}% of the bare loop by the "
               "clock, {:.1f}% by CPU time; device {}\n",
               "campaign, triage aside", rate, 100 * rate / bareRate,
               100 * bareCpu * count / (cpu.total() - cpu.triage),
               campaign.setup.device);
    printShare("compile and assemble", (cpu.compile + cpu.assemble) / count);
    printShare("execute", cpu.execute / count);
    printShare("generation", cpu.generate / count);
    printShare("oracle", cpu.oracle / count);
    printShare("bookkeeping", cpu.other / count);
    printShare("those three", (cpu.generate + cpu.oracle + cpu.other) / count);
    fmt::print("  {:<22}{}\n", "peak MB", memory.megabytes());
  }

  void runEmulator() {
    std::vector<std::optional<Device>> emulators(comparison.jobs);
    std::atomic<double> seconds = 0;
    PeakMemory memory;
    forEach(kernels.all.size(), [&](int lane, size_t index) {
      if (!emulators[lane])
        emulators[lane].emplace(Device::Kind::Emulator);
      const auto &[program, artifact] = kernels.all[index];
      seconds += emulators[lane]->run(artifact, inputsOf(program)).cpuSeconds;
    });
    printShare("emulator", seconds / double(kernels.all.size()));
    fmt::print("  {:<22}{}\n", "peak MB", memory.megabytes());
  }
};

} // namespace

void compareWithTriton(const Comparison &comparison) {
  Session(comparison).run();
}

} // namespace tilefuzz::bench
